#!/bin/sh
# -o retain= removes an exited event by itself, after that long and not before, and no other.
# builds: plain asan tsan
. "$TESTS/lib.sh"

now_ms() {
    awk '{ printf "%.0f\n", $1 * 1000 }' /proc/uptime
}

daemon_start -o retain=2
workload_start
living=$PMU/$PID/$WATCH
mkdir "$living"
tell "$PID" write 3

workload_start
mkdir "$PMU/$PID/$WATCH"
started=$(now_ms)
workload_end "$PID"
wait_until not test -e "$PMU/$PID/$WATCH"
assert_between $(($(now_ms) - started)) 1990 1e6 "milliseconds until it was removed"
wait_until not test -e "$PMU/$PID"
assert_file "$living/count" 3

# So does a refusal, once its process is gone.
workload_start
refute mkdir "$PMU/$PID/no-such-event"
workload_end "$PID"
wait_until not test -e "$PMU/$PID"
