#!/bin/sh
# The limits on descriptors and on locked memory are named, with their values.
. "$TESTS/lib.sh"

need prlimit setpriv

# fill EVENT: makes copies of it until one is refused, and sets `last` to that one
fill() {
    copies=0
    last=$PMU/$PID/$1
    while mkdir "$last" 2>refusal; do
        copies=$((copies + 1))
        assert test $copies -le 5000
        last=$PMU/$PID/$1:tag=t$copies
    done
}

workload_start
WRAPPER="prlimit --nofile=64"
daemon_start
fill page-faults
assert_grep "$(errno-text EMFILE)" refusal
assert_field "$PMU/error" cause fd-limit
assert_grep 'RLIMIT_NOFILE of pmufs is 64' "$PMU/error"
daemon_stop

[ "$(cat /proc/sys/kernel/perf_event_paranoid)" -ge 0 ] || skip "paranoid -1 lifts the memory limit"
WRAPPER="prlimit --memlock=0 setpriv --bounding-set -ipc_lock"
daemon_start
fill cpu-clock:freq=9
assert_field "$last/error" errno "1 EPERM"
assert_field "$last/error" cause memlock-limit
assert_grep 'perf_event_mlock_kb is [0-9]+; RLIMIT_MEMLOCK of pmufs is 0' "$last/error"
