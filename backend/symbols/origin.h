/* Where code comes from. These pass between the daemon and its helpers as they are. */
#pragma once

#include "process_status.h"

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

enum object_kind {
    OBJECT_FILE,
    OBJECT_VDSO,
    OBJECT_KERNEL,
    OBJECT_JIT,    /* all of one process's anonymous code, named by its perf-PID.map */
    OBJECT_UNKNOWN /* whatever lies in no known mapping */
};

/* A file as the kernel names it in a mapping. */
struct file_id {
    uint64_t device;
    uint64_t inode;
    uint64_t generation; /* 0 if unknown */
};

/* An executable mapping. */
struct region {
    uint64_t start;
    uint64_t end;
    uint64_t offset;
    struct file_id file;
};

/* What is needed to find an object's file. */
struct origin {
    enum object_kind kind;
    pid_t pid;
    pid_t parent;       /* probably sees the same files, and may outlive `pid` */
    uint64_t mapped_ns; /* CLOCK_MONOTONIC; 0 if unknown */
    struct region region;
};

/* Equal for the same bytes: a file with its change time, or a serial number on device 0. */
struct content {
    uint64_t device;
    uint64_t inode;
    uint64_t changed_ns;
};
