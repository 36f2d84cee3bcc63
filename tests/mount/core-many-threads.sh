#!/bin/sh
# 2,000 threads are counted exactly, by a daemon that starts with the usual limit of 1,024 files.
. "$TESTS/lib.sh"

[ "$(prlimit --nofile --output=HARD --noheadings)" -ge 10000 ] ||
    skip "the hard limit on open files is under 10,000"
WRAPPER='prlimit --nofile=1024:' daemon_start
workload_start
tell "$PID" threads 2000
event=$PMU/$PID/$WATCH
mkdir "$event"
refute_grep inexact-attach "$event/error"

tell "$PID" each 3
assert_file "$event/count" 6000
tell "$PID" threads 1000 each 1
assert_file "$event/count" 9000
workload_end "$PID"
wait_state "$event" exited
assert_file "$event/count" 9000
