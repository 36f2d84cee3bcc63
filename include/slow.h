/* One thread at a time takes requests. Before work that may be slow it hands that duty on. */
#pragma once

#include <pthread.h>

enum {
    QUICK_DESCRIPTORS = 64 /* reading or closing more than these is slow work */
};

/* Sets what the calling thread does, once, when it next calls slow_work_ahead. */
void slow_set_handover(void (*handover)(void));
void slow_work_ahead(void);
/* Locks a mutex that another thread may be holding through slow work. */
void slow_lock(pthread_mutex_t *mutex);
/* Starts a detached, named thread that takes no signals. Returns 0 or -errno. */
int slow_start_thread(const char *name, void *(*run)(void *), void *argument);
