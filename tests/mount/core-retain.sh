#!/bin/sh
# -o retain= removes an exited event by itself, after that long and not before, and no other.
# builds: plain asan tsan
. "$TESTS/lib.sh"

now_ms() {
    awk '{ printf "%.0f\n", $1 * 1000 }' /proc/uptime
}

event_names() {
    rows "$PMU/stat" | cut -f 2 | xargs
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

# So does a refusal, once its process, thread or cgroup is gone, though nobody looks at it.
before=$(descriptors "$DAEMON")
cgroup_make refused
workload_start
refute mkdir "$PMU/$PID/no-such-event" "$PMU/thread/$PID/no-such-event" "$living:bad" \
    "$CGROUP_TARGET/no-such-event"
assert_eq "$(descriptors "$DAEMON")" $((before + 2)) "descriptors with refusals"
workload_end "$PID"
rmdir "$CGROUP"
wait_until prints "$before" descriptors "$DAEMON"
wait_until not test -e "$CGROUP_TARGET"
wait_until not test -e "$PMU/$PID"
assert_eq "$(event_names)" "$WATCH $WATCH:bad" "events left"

# Also where the process went during the mkdir.
fleeting 300 "$PMU" page-faults keep >/dev/null
wait_until prints "$WATCH $WATCH:bad" event_names

# A cgroup that is back in time keeps its refusals.
mkdir "$CGROUP"
refute mkdir "$CGROUP_TARGET/no-such-event"
rmdir "$CGROUP"
sleep 2.3
mkdir "$CGROUP"
refute mkdir "$CGROUP_TARGET/another"
sleep 2.5
assert test -e "$CGROUP_TARGET/another"
