#!/bin/sh
# With a gap in the list of CPUs the others are counted, and the missing one from when it is online.
# cpus: 3
# icount: off
# deadline: 300
. "$TESTS/monitoring.sh"

cpu_set 1 0
daemon_start
cgroups_ready
cgroup_make service
workload_start_in "$CGROUP"
targets="$PMU/system $CGROUP_TARGET $PMU/$PID"
for target in $targets; do
    mkdir "$target/$CALLS" "$target/$CALLS:period=1" "$target/$CALLS+cs"
done
assert_eq "$(column "$PMU/system/$CALLS/parts" 1)" 'cpu/0 cpu/2'
assert_errno ENODEV mkdir "$PMU/cpu/1/cycles"
assert_cause "$PMU/cpu/1/cycles" cpu-offline
tell "$PID" pin 0 getppid 100 pin 2 getppid 20

cpu_set 1 1
wait_until prints 'cpu/0 cpu/2 cpu/1' column "$PMU/system/$CALLS/parts" 1
cat "$PMU/stat" >/dev/null
tell "$PID" pin 1 getppid 3
for target in $targets; do
    for event in "$CALLS" "$CALLS:period=1" "$CALLS+cs/$CALLS"; do
        assert_file "$target/$event/count" 123
        assert_file "$target/$event/scaled" 123
    done
    assert_eq "$(rows "$target/$CALLS:period=1/samples" | cut -f 4 | uniq -c | xargs)" '100 0 20 2 3 1'
done
