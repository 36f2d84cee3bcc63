#!/bin/sh
# Only an arm64 libpfm4 has the Arm tables: every name in this CPU's gets libpfm4's own encoding.
# icount: 1
. "$TESTS/lib.sh"

libpfm-agreement arm_ac57 >agreement
read -r alike different <agreement
assert_between "$alike" 80 1000 "names that agree"
assert_eq "$different" 0 "names that differ"

# The kernel's alias, with and without its PMU, and its field all count the same instructions.
daemon_start
workload_start
core=$(basename /sys/bus/event_source/devices/armv8*)
names="$core::inst_retired:u $core::event=0x8:u $core::instructions:u"
for name in $names; do
    mkdir "$PMU/$PID/$name"
done
tell "$PID" loop 5000000
for name in $names; do
    assert_between "$(cat "$PMU/$PID/$name/count")" 10000000 10050000 "$name"
done

assert_errno EINVAL mkdir "$PMU/$PID/arm_n1::inst_retired"
assert_cause "$PMU/$PID/arm_n1::inst_retired" unknown-pmu
assert_field "$PMU/events/arm_ac57/INST_RETIRED" opens yes
assert_field "$PMU/events/perf/cycles" opens yes
assert_grep '^opens: no ' "$PMU/events/perf/ref-cycles"
