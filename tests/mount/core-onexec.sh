#!/bin/sh
# :onexec counts a command from its first instruction, and nothing before it.
. "$TESTS/lib.sh"

daemon_start
workload_start
event=$PMU/$PID/$WATCH:onexec
mkdir "$event"
assert_field "$event/info" state armed
assert_errno EBUSY control "$event" stop
tell "$PID" write 500 threads 2 each 7 fork 9
assert_file "$event/count" 0
assert_field "$event/info" state armed

tell "$PID" exec
tell "$PID" write 40 fork 2
assert_file "$event/count" 42
assert_field "$event/info" state counting
control "$event" stop
tell "$PID" write 1
assert_file "$event/count" 42

# A wrapper's count of system calls is the same as perf's, so not even the loader's are missed.
mount_tracefs
calls=raw_syscalls:sys_enter
sh -c 'mkdir "$1/$$/$2:onexec" "$1/$$/$3:onexec" && exec workload write 123' \
    wrapper "$PMU" "$WATCH" $calls &
wrapper=$!
wait $wrapper
assert_file "$PMU/$wrapper/$WATCH:onexec/count" 123
assert_file "$PMU/$wrapper/$calls:onexec/count" "$(perf_count $calls workload write 123)"

# With no exec, nothing was measured.
workload_start
mkdir "$PMU/$PID/$WATCH:onexec"
workload_end "$PID"
wait_state "$PMU/$PID/$WATCH:onexec" exited
assert_errno ENODATA cat "$PMU/$PID/$WATCH:onexec/count"
assert_cause "$PMU/$PID/$WATCH:onexec" never-started
assert_eq "$(rows "$PMU/$PID/$WATCH:onexec/parts" | cut -f 3,4)" "-$TAB-" "its part's values"
