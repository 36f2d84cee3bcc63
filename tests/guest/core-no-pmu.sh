#!/bin/sh
# With no PMU, hardware events are refused with that cause, and software events count.
# cpu: cortex-a57,pmu=off
. "$TESTS/lib.sh"

daemon_start
workload_start
for name in cycles inst_retired r08; do
    assert_errno EOPNOTSUPP mkdir "$PMU/$PID/$name"
    assert_cause "$PMU/$PID/$name" no-pmu
    assert_grep ENOENT "$PMU/$PID/$name/error"
    assert_errno EOPNOTSUPP cat "$PMU/$PID/$name/count"
done

mkdir "$PMU/$PID/page-faults"
tell "$PID" touch 1000
assert_between "$(cat "$PMU/$PID/page-faults/count")" 1000 1010 page-faults
