#!/bin/sh
# A user with many slow requests, or with stopped helpers, holds up nobody else.
# builds: plain asan tsan
. "$TESTS/lib.sh"
. "$TESTS/sharing.sh"

threads() {
    field "/proc/$DAEMON/status" Threads
}

# waiting PID...: each is asleep in a request to the daemon
waiting() {
    for process; do
        grep -qs request_wait_answer "/proc/$process/wchan" || return 1
    done
}

daemon_start -o $SHARED
spawner=$(helpers)
workload_start as-user 1001
bobs=$PMU/$PID/$WATCH
bob mkdir "$bobs"
tell "$PID" write 6

# Reading `host` takes a helper, and none can start now.
kill -STOP "$spawner"
readers=
for number in $(seq 60); do
    as-user 1000 cat "$PMU/host" >"host-$number" &
    readers="$readers $!"
done
# shellcheck disable=SC2086 # a list
wait_until waiting $readers
assert_eq "$(bob cat "$bobs/count")" 6
assert mkdir "$PMU/$PID/page-faults"
assert_between "$(threads)" 1 30 "the daemon's threads"
kill -CONT "$spawner"
for process in $readers; do
    assert wait "$process"
done
assert_eq "$(cat host-* | grep -c '^kernel:')" 60 "the answers"

# A user may signal the helpers that have their ids.
workload_start as-user 1000
event=$PMU/$PID/$WATCH:period=1
alice mkdir "$event"
for helper in $(helpers); do
    alice kill -STOP "$helper" 2>/dev/null || :
done
tell "$PID" write 9
assert_eq "$(alice cat "$event/samples" | grep -vc '^#')" 9 samples
write_as alice "$event" reset
assert_grep "^$PID$TAB$WATCH:period=1${TAB}0$TAB" "$PMU/stat"
alice rmdir "$event"
assert bob mkdir "$bobs:period=1"
