#!/bin/sh
# On a hybrid CPU an event is opened on each core type, for that type's CPUs, and summed.
# The core types are constructed: `work` is one system call on the one, and another on the other.
. "$TESTS/monitoring.sh"
two_cpus
pmu_make cpu_core "cpus=$CPU_A" "events/work=event=$(tracepoint_id getppid)"
pmu_make cpu_atom "cpus=$CPU_B" "events/work=event=$(tracepoint_id getpgid)"

daemon_start
cgroup_make a
workload_start_in "$CGROUP"
mkdir "$CGROUP_TARGET/work" "$CGROUP_TARGET/cpu_core::work" "$PMU/$PID/work" \
    "$PMU/$PID/work:period=1" "$PMU/cpu/$CPU_B/work"
assert_eq "$(column "$PMU/cpu/$CPU_B/work/parts" 1)" "cpu/$CPU_B/cpu_atom"

tell "$PID" pin "$CPU_A" getppid 100
child=$(tell "$PID" child)
tell "$child" pin "$CPU_B" exec /usr/bin/python3 -c 'import os; [os.getpgid(0) for _ in range(23)]'
wait_until ended "$child"
for event in "$CGROUP_TARGET/work" "$PMU/$PID/work" "$PMU/$PID/work:period=1"; do
    assert_file "$event/count" 123
    assert_near "$(cat "$event/scaled")" 123 1 "$event/scaled"
done
assert_eq "$(column "$CGROUP_TARGET/work/parts" 1,3)" "cpu/$CPU_A/cpu_core 100 cpu/$CPU_B/cpu_atom 23"
assert_eq "$(column "$PMU/$PID/work:period=1/parts" 1,3)" \
    "thread/$PID/cpu_core 100 thread/$PID/cpu_atom 23"

# One core type's event stays off the other's CPUs, also when the cgroup comes back.
workload_end "$PID"
rmdir "$CGROUP"
wait_state "$CGROUP_TARGET/cpu_core::work" exited
mkdir "$CGROUP"
wait_state "$CGROUP_TARGET/cpu_core::work" counting
assert_eq "$(column "$CGROUP_TARGET/cpu_core::work/parts" 1,3)" "cpu/$CPU_A 100"
