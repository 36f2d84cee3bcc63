#!/bin/sh
# At the limit on open files mkdir is refused with the reason, and older events go on counting.
. "$TESTS/lib.sh"

WRAPPER='prlimit --nofile=200:200' daemon_start
workload_start
small=$PID
mkdir "$PMU/$small/$WATCH"
before=$(descriptors "$DAEMON")

workload_start
tell "$PID" threads 300
event=$PMU/$PID/$WATCH
assert_errno EMFILE mkdir "$event"
assert_cause "$event" fd-limit
assert_grep '\b200\b' "$event/error"
assert_errno EMFILE cat "$event/count"
tell "$small" write 5
assert_file "$PMU/$small/$WATCH/count" 5

rmdir "$event"
wait_until prints "$before" descriptors "$DAEMON"
tell "$PID" join threads 10
mkdir "$event"
tell "$PID" each 2
assert_file "$event/count" 20
