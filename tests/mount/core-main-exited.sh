#!/bin/sh
# A process whose main thread has exited is alive, whether that was before mkdir or after it.
. "$TESTS/lib.sh"

daemon_start
workload_start
thread=$(tell "$PID" threads 3 thread)
before=$PMU/$PID/$WATCH:tag=before
after=$PMU/$PID/$WATCH:tag=after

mkdir "$before"
tell "$PID" write 5 leave
wait_until ended "$PID"
mkdir "$after"
refute_grep inexact-attach "$after/error"

tell "$thread" write 100 each 10 fork 1
assert_file "$before/count" 136
assert_file "$after/count" 131
assert_field "$before/info" state counting
assert_field "$after/info" state counting

tell "$thread" exit
wait_state "$before" exited
wait_state "$after" exited
assert_file "$before/count" 136
assert_file "$after/count" 131
