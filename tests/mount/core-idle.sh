#!/bin/sh
# A daemon that nobody reads never wakes, though its targets run.
# builds: plain
. "$TESTS/lib.sh"

switches() {
    for process in "$DAEMON" $(cat "/proc/$DAEMON/task"/*/children); do
        cat "/proc/$process/task"/*/status
    done | awk '/ctxt_switches/ { sum += $2 } END { print sum }'
}

# quiet_for SECONDS
quiet_for() {
    before=$(switches)
    tell "$busy" write 1000 touch 100 threads 2 sleep $(($1 * 1000))
    [ "$(switches)" = "$before" ]
}

daemon_start
workload_start
busy=$PID
mkdir "$PMU/$busy/$WATCH" "$PMU/$busy/page-faults" "$PMU/$busy/@os"
workload_start
mkdir "$PMU/$PID/cpu-clock:freq=99"
workload_start
mkdir "$PMU/$PID/cs"
workload_end "$PID"
cat "$PMU"/[0-9]*/*/count >/dev/null

# The kernel may wake whoever polls an event when one of its heirs exits, but that must pass.
tell "$busy" fork 1 threads 2 join
wait_until quiet_for 1
assert quiet_for 6
