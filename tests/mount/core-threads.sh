#!/bin/sh
# A process target counts the threads it has and the threads and children it starts, each once.
# builds: plain asan tsan
. "$TESTS/lib.sh"

daemon_start
workload_start
old_thread=$(tell "$PID" threads 5 thread)
old_child=$(tell "$PID" child)
tell "$PID" write 77
event=$PMU/$PID/$WATCH
mkdir "$event" "$event:nofork"

# expect ALL NOFORK
expect() {
    assert_file "$event/count" "$1"
    assert_file "$event/scaled" "$1"
    assert_file "$event:nofork/count" "$2"
}

expect 0 0
assert_field "$event/info" state counting
assert_file "$event/error" "errno: 0
event: $WATCH"

tell "$PID" write 1000
expect 1000 1000
tell "$PID" each 100
tell "$old_thread" write 30
expect 1530 1530

new_thread=$(tell "$old_thread" thread)
tell "$new_thread" write 4 threads 2 each 10
expect 1604 1604

new_child=$(tell "$new_thread" child)
tell "$new_child" write 2000 fork 300 threads 3 each 1
expect 3907 1604

tell "$old_child" write 999
expect 3907 1604

# What has exited stays in the sum.
tell "$PID" join
tell "$new_thread" leave
workload_end "$new_child"
expect 3907 1604

assert_eq "$(rows "$event/parts" | wc -l)" 7 "the number of attached threads"
assert_eq "$(rows "$event/parts" | awk -F "$TAB" '{ sum += $3 } END { print sum }')" 3907 \
    "the sum of the parts"
