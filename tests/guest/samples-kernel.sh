#!/bin/sh
# Kernel functions are named for those who may see kallsyms, and throttling is reported.
. "$TESTS/lib.sh"
. "$TESTS/samples-lib.sh"

daemon_start -o allow_other
echo 1 >/proc/sys/kernel/perf_event_paranoid

# sample_calls UID: sets event
sample_calls() {
    workload_start as-user "$1"
    event=$PMU/$PID/cycles:period=100000:stack
    as-user "$1" mkdir "$event"
    tell "$PID" getppid 200000
    assert_named "$event" '.*' '.kernel.'
    assert_named "$event" syscall '.*libc.*'
}

sample_calls 1000
assert_grep ';syscall;.*;el0_svc;' "$event/folded"
rmdir "$event"

echo 1 >/proc/sys/kernel/kptr_restrict
sample_calls 1000
assert_eq "$(samples_in "$event" '.kernel..0x.*')" "$(samples_in "$event" '.*' '.kernel.')" \
    "kernel samples with no name"
rmdir "$event"
sample_calls 0
assert_grep ';syscall;.*;el0_svc;' "$event/folded"
rmdir "$event"

echo 1000 >/proc/sys/kernel/perf_event_max_sample_rate
mkdir "$event"
tell "$PID" getppid 200000
assert_grep '^cause: throttled' "$event/error"
