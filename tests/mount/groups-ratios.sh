#!/bin/sh
# Ratios from known counts. The core PMU is constructed: each of its events is a system call.
. "$TESTS/monitoring.sh"

alias_for() {
    echo "events/$1=event=$(tracepoint_id "$2")"
}

pmu_make cpu "$(alias_for topdown-retiring getppid)" "$(alias_for topdown-bad-spec getpgid)" \
    "$(alias_for topdown-fe-bound getsid)" "$(alias_for topdown-be-bound getpriority)" \
    "$(alias_for branches getppid)" "$(alias_for branch-misses getpgid)"
daemon_start
workload_start
mkdir "$PMU/$PID/@topdown" "$PMU/$PID/cpu::branches+cpu::branch-misses"
assert_file "$PMU/$PID/@topdown/ratios" ''
tell "$PID" getppid 400 exec /usr/bin/python3 -c 'import os
for call, times in (lambda: os.getpgid(0), 100), (lambda: os.getsid(0), 200), (lambda: os.getpriority(0, 0), 300):
    for _ in range(times):
        call()'
wait_until ended "$PID"
assert_eq "$(xargs <"$PMU/$PID/@topdown/ratios")" \
    'retiring 0.4000 bad_speculation 0.1000 frontend_bound 0.2000 backend_bound 0.3000'
assert_file "$PMU/$PID/cpu::branches+cpu::branch-misses/ratios" 'branch_miss_rate 0.250000'
assert_grep '^ +0\.3000 +backend_bound$' "$PMU/$PID/summary"
