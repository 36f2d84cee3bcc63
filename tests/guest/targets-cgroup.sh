#!/bin/sh
# Hardware events on a cgroup, on a pure cgroup v2 host: its times are those for which its tasks
# ran, so scaled is right with and without multiplexing, and across a restart.
. "$TESTS/monitoring.sh"

daemon_start
cgroups_ready
cgroup_make service
workload_start
outsider=$PID
workload_start_in "$CGROUP"
event=$CGROUP_TARGET/instructions:u
mkdir "$event" "$CGROUP_TARGET/cycles:u:period=1000000" "$PMU/system/instructions:u"
sleep 1
assert_eq "$(cell "$CGROUP_TARGET/stat" instructions:u 3)" 0 "the count of an idle cgroup"
assert_field "$event/info" state counting
tell "$outsider" loop 30000000
tell "$PID" loop 10000000 sleep 500 loop 10000000
sleep 1
assert_near "$(cat "$event/count")" 40000000 0.1 count
assert_file "$event/scaled" "$(cat "$event/count")"
assert_near "$(field "$event/info" enabled_ns)" 40000000 5 enabled_ns
assert_between "$(field "$CGROUP_TARGET/cycles:u:period=1000000/info" samples)" 39 41 samples
assert_between "$(cat "$PMU/system/instructions:u/count")" 100000000 110000000 "the system's count"
rmdir "$CGROUP_TARGET" "$PMU/system"

# With events of two PMUs, this kernel gives one of them the other's switching as time without a
# counter. That must not scale up an event that needs none.
for order in "cycles $CALLS" "$CALLS cycles"; do
    # shellcheck disable=SC2086 # one word an event
    (cd "$CGROUP_TARGET" && mkdir $order)
    for _ in $(seq 20); do
        tell "$PID" getppid 50
    done
    assert_file "$CGROUP_TARGET/$CALLS/scaled" 1000
    rmdir "$CGROUP_TARGET"
done

for tag in $(seq 12); do
    mkdir "$event:tag=t$tag"
done
tell "$PID" loop 100000000
tell "$outsider" loop 50000000
workload_end "$PID"
rmdir "$CGROUP"
wait_state "$event:tag=t1" exited
mkdir "$CGROUP"
wait_until prints 12 grep -c counting "$CGROUP_TARGET/stat"
workload_start_in "$CGROUP"
tell "$PID" loop 100000000
for tag in $(seq 12); do
    assert_near "$(cat "$event:tag=t$tag/scaled")" 400000000 1 "scaled $tag"
    assert_near "$(cat "$event:tag=t$tag/count")" 200000000 15 "count $tag"
done
assert_cause "$event:tag=t1" multiplexed

# This kernel keeps the watches on removed cgroups, so the daemon has to give them back.
watches() {
    cat "/proc/$DAEMON"/fdinfo/* 2>/dev/null | grep -c ^inotify
}
at_start=$(watches)
for pod in 1 2 3; do
    mkdir -p "$CGROUP/pod$pod/inner"
    mkdir "$CGROUP_TARGET/pod$pod/inner/cs"
    rmdir "$CGROUP/pod$pod/inner" "$CGROUP/pod$pod"
    wait_state "$CGROUP_TARGET/pod$pod/inner/cs" exited
    mkdir -p "$CGROUP/pod$pod/inner"
    wait_state "$CGROUP_TARGET/pod$pod/inner/cs" counting
    rmdir "$CGROUP_TARGET/pod$pod/inner/cs" "$CGROUP/pod$pod/inner" "$CGROUP/pod$pod"
done
wait_until prints "$at_start" watches
