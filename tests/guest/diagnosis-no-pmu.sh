#!/bin/sh
# With no PMU, names that libpfm4 still encodes are refused with no-pmu, also behind a denial.
# cpu: cortex-a57,pmu=off
. "$TESTS/lib.sh"

echo 2 >/proc/sys/kernel/perf_event_paranoid
daemon_start -o allow_other
workload_start as-user 1000

for event in cycles inst_retired r8 LLC-loads cycles:pp:freq=99; do
    assert_errno EOPNOTSUPP mkdir "$PMU/$PID/$event"
    assert_field "$PMU/$PID/$event/error" errno "2 ENOENT"
    assert_field "$PMU/$PID/$event/error" cause no-pmu
done
assert_field "$PMU/host" core_pmus none

assert_errno EACCES as-user 1000 mkdir "$PMU/$PID/cycles:k"
assert_field "$PMU/$PID/cycles:k/error" cause "paranoid
no-pmu"
