#include "slow.h"

#include <signal.h>
#include <stddef.h>

static _Thread_local void (*pending_handover)(void);

void slow_set_handover(void (*handover)(void))
{
    pending_handover = handover;
}

void slow_work_ahead(void)
{
    void (*handover)(void) = pending_handover;
    pending_handover = NULL;
    if (handover)
        handover();
}

void slow_lock(pthread_mutex_t *mutex)
{
    if (pthread_mutex_trylock(mutex) == 0)
        return;
    slow_work_ahead();
    pthread_mutex_lock(mutex);
}

int slow_start_thread(const char *name, void *(*run)(void *), void *argument)
{
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_t thread;
    int error = pthread_create(&thread, NULL, run, argument);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (error)
        return -error;
    pthread_setname_np(thread, name);
    pthread_detach(thread);
    return 0;
}
