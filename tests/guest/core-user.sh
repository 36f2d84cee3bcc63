#!/bin/sh
# An ordinary user mounts and counts their own process, once perf_event_paranoid lets them.
. "$TESTS/lib.sh"

alice() {
    as-user 1000 "$@"
}

allow_user_mounts
alice mkdir "$PMU"
WRAPPER='as-user 1000' daemon_start
workload_start as-user 1000
event=$PMU/$PID/instructions

assert_errno EACCES alice mkdir "$event"
alice cat "$PMU/error" >error
assert_cause . paranoid
alice rmdir "$event" 2>/dev/null || :

echo 2 >/proc/sys/kernel/perf_event_paranoid
alice mkdir "$event"
tell "$PID" loop 10000000
assert_between "$(alice cat "$event/count")" 20000000 20005000 instructions
alice cp "$event/info" "$event/error" "$REPORTS"
assert_field "$REPORTS/info" mode user
assert_field "$REPORTS/info" owner 1000
assert_cause "$REPORTS" user-only

# In user mode this event could only read 0.
assert_errno EACCES alice mkdir "$PMU/$PID/context-switches"
assert_errno EACCES alice mkdir "$PMU/$$/instructions"
assert_errno EACCES as-user 1001 cat "$event/count"

daemon_kill
WRAPPER='as-user 1000' daemon_start
wait_until alice mkdir "$event"
alice fusermount3 -u "$PMU"
daemon_wait
