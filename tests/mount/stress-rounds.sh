#!/bin/sh
# Memory stays flat over 100,000 rounds of mkdir and rmdir, and over ever new targets.
# builds: plain asan tsan
# deadline: 900
. "$TESTS/lib.sh"
. "$TESTS/stress.sh"

memory_kb() {
    field "/proc/$DAEMON/status" RssAnon | tr -dc 0-9
}

# stays_flat ROUNDS ARGUMENT...: after a tenth as many. A sanitizer holds freed memory back, is slow,
# and looks for leaks itself.
stays_flat() {
    count=$(($1 * STRESS))
    shift
    rounds $((count / 10)) "$@"
    [ -z "$SANITIZER" ] || return 0
    before=$(memory_kb)
    rounds $count "$@"
    echo "$count rounds of $*: $before KiB, then $(memory_kb)"
    assert_between "$(memory_kb)" 0 $((before + 1024)) "memory after rounds of $*"
}

daemon_start -o retain=0
workload_start
mkdir "$PMU/$PID/$WATCH"
# The first event that samples starts a thread, whose descriptor stays.
rounds 1 "$PMU/$PID/page-faults:period=1"
wait_until helpers_are_gone
held=$(descriptors "$DAEMON")

stays_flat 100000 "$PMU/$PID/page-faults"
stays_flat 5000 "$PMU/$PID/page-faults+task-clock"
stays_flat 200 "$PMU/$PID/page-faults:period=1"
stays_flat 10000 "$PMU" page-faults

wait_until at_most "$held" descriptors "$DAEMON"
tell "$PID" write 5
assert_eq "$(rows "$PMU/stat" | cut -f 3)" 5
