#!/bin/sh
# Counting goes on through an exec, also one from a thread other than the main one.
. "$TESTS/lib.sh"

daemon_start
workload_start
event=$PMU/$PID/$WATCH
mkdir "$event"

tell "$PID" threads 2 each 5 exec
tell "$PID" write 100
assert_file "$event/count" 110

thread=$(tell "$PID" thread)
tell "$thread" write 1 exec
tell "$PID" write 1000
assert_file "$event/count" 1111
assert_field "$event/info" state counting
refute_grep '^cause:' "$event/error"

workload_end "$PID"
wait_state "$event" exited
assert_file "$event/count" 1111
