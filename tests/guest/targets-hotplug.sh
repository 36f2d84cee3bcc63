#!/bin/sh
# A CPU that goes offline and returns is counted again, with nobody reading, and no total falls.
# cpus: 2
# icount: off
# deadline: 300
. "$TESTS/monitoring.sh"

# expect N: each target has counted N calls, in every kind of event
expect() {
    for target in $targets; do
        for event in "$CALLS" "$CALLS:period=1" "cycles+$CALLS/$CALLS"; do
            assert_file "$target/$event/count" "$1"
        done
        for event in "$CALLS" "$CALLS:period=1"; do
            assert_file "$target/$event/scaled" "$1"
            assert_eq "$(metric "$target/metrics.prom" pmufs_events_total "$event")" "$1" "$event"
        done
        assert_field "$target/$CALLS:period=1/info" samples "$1"
    done
}

return_cpu() {
    cpu_set 1 1
    wait_until prints "$all_open" perf_descriptors
    cat "$PMU/stat" >/dev/null
    tell "$PID" pin 1
}

daemon_start
cgroups_ready
cgroup_make service
workload_start_in "$CGROUP"
targets="$PMU/system $PMU/cpu/1 $CGROUP_TARGET $PMU/$PID"
for target in $targets; do
    mkdir "$target/$CALLS" "$target/$CALLS:period=1" "$target/cycles+$CALLS" "$target/$CALLS:stopped"
done
all_open=$(perf_descriptors)
tell "$PID" pin 1 getppid 100

cpu_set 1 0
wait_until not prints "$all_open" perf_descriptors
expect 100
assert_cause "$PMU/system/$CALLS" cpu-offline
assert_eq "$(column "$PMU/system/$CALLS/parts" 1,3,7)" 'cpu/0 0 counting cpu/1 100 stopped'
assert_eq "$(metric "$PMU/cpu/1/metrics.prom" pmufs_event_up $CALLS)" 0 "up, of an offline CPU"
assert_eq "$(metric "$PMU/system/metrics.prom" pmufs_event_up $CALLS)" 1 "up, of the system"
cycles=$(cat "$PMU/cpu/1/cycles+$CALLS/cycles/count")
assert test "$cycles" -gt 0

return_cpu
tell "$PID" getppid 20
expect 120
assert test "$(cat "$PMU/cpu/1/cycles+$CALLS/cycles/count")" -gt "$cycles"

# The daemon learns of this outage only when it is over.
kill -STOP "$DAEMON"
cpu_set 1 0
cpu_set 1 1
kill -CONT "$DAEMON"
for target in "$PMU/system" "$PMU/cpu/1" "$CGROUP_TARGET"; do
    wait_until grep -q 'offline now: 0; outages so far: 2' "$target/$CALLS:stopped/error"
done
return_cpu
tell "$PID" getppid 3
expect 123

# Stopped before the outages, and started during one.
cpu_set 1 0
wait_until not prints "$all_open" perf_descriptors
for target in $targets; do
    control "$target/$CALLS:stopped" start
done
return_cpu
tell "$PID" getppid 7
for target in $targets; do
    assert_file "$target/$CALLS:stopped/scaled" 7
done
