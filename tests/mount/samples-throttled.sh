#!/bin/sh
# Sampling that is too fast for the kernel: periods stay true, and each count that may be low says so.
. "$TESTS/lib.sh"

mount_tracefs
daemon_start
workload_start
cd "$PMU/$PID"

# The kernel's shortest timer is 10 us.
for name in cpu-clock:period=1 cpu-clock:period=1000 task-clock:period=9999; do
    mkdir $name
    tell "$PID" spin 20
    assert_eq "$(rows $name/samples | cut -f 5 | sort -n | head -n 1)" 10000 "the period of $name"
    rmdir $name
done

# This tracepoint adds nanoseconds, so each hit overflows thousands of times.
runtime=sched:sched_stat_runtime:period=100
calls=syscalls:sys_enter_getppid
[ -e /sys/kernel/tracing/events/sched/sched_stat_runtime ] || skip "no sched_stat_runtime tracepoint"
for group in $runtime+$calls $calls+$runtime $calls+major-faults:period=1000+$runtime; do
    mkdir $calls "$group"
    tell "$PID" spin 50 getppid 1000
    for error in "$group/error" "$group/$runtime/error" "$group/$calls/error"; do
        assert_grep '^cause: throttled' "$error"
    done
    assert_grep '^cause: lost-samples' "$group/$runtime/error"
    refute_grep lost-samples "$group/$calls/error"
    refute_grep throttled $calls/error
    assert_file $calls/count 1000
    assert_eq "$(rows "$group/$runtime/samples" | cut -f 2,5 | sort -u)" "$PID${TAB}100" "its samples"
    rmdir $calls "$group"
done
