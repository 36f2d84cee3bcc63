#!/bin/sh
# A removed cgroup keeps its final values and holds nothing in the kernel. When its path comes back,
# its events are reopened with nobody reading them, and their totals continue.
# builds: plain asan tsan
. "$TESTS/monitoring.sh"

# run N: the service makes N calls and ends
run() {
    workload_start_in "$CGROUP"
    tell "$PID" getppid "$1"
    workload_end "$PID"
}

remove() {
    rmdir "$@"
    wait_until prints "$idle" perf_descriptors
}

restore() {
    mkdir -p "$CGROUP"
    wait_until prints "$busy" perf_descriptors
    # A read waits for the last of them to be enabled.
    cat "$target/stat" >/dev/null
}

daemon_start
idle=$(perf_descriptors)
cgroup_make slice/service
target=$CGROUP_TARGET
mkdir "$target/$CALLS" "$target/$CALLS:period=1" "$target/$CALLS+cs" "$target/$CALLS:stopped"
busy=$(perf_descriptors)
run 100

remove "$CGROUP"
assert_eq "$(column "$target/stat" 7)" 'exited exited exited exited exited'
assert_file "$target/$CALLS/count" 100
assert_field "$target/$CALLS:period=1/info" samples 100
assert_eq "$(metric "$PMU/metrics.prom" pmufs_event_up $CALLS)" 0
assert_eq "$(subdirectories "$target/..")" service "the parent's listing"
refute mkdir "$target/page-faults"
rmdir "$target/page-faults" 2>/dev/null || :

restore
run 20
# With its parent too.
remove "$CGROUP" "$(dirname "$CGROUP")"
assert_file "$target/$CALLS/count" 120
restore
run 3
assert_eq "$(column "$target/stat" 7)" 'counting counting counting counting stopped'
for event in "$CALLS" "$CALLS:period=1" "$CALLS+cs/$CALLS"; do
    assert_file "$target/$event/count" 123
    assert_file "$target/$event/scaled" 123
    assert_eq "$(metric "$PMU/metrics.prom" pmufs_events_total "$event")" 123 "$event"
    refute_grep 'cause: (cpu-offline|reopen-failed)' "$target/$event/error"
done
assert_eq "$(rows "$target/$CALLS:period=1/samples" | cut -f 2,7 | uniq -c |
    awk '{ print $1, ($3 != "-") }' | xargs)" '100 1 20 1 3 1' "samples, and whether they have symbols"
assert_file "$target/$CALLS:stopped/count" 0

# Control holds across an absence, and a quick restart is noticed too.
remove "$CGROUP"
control "$target/$CALLS:stopped" start
control "$target/$CALLS" reset
control "$target/$CALLS+cs" stop
restore
for _ in 1 2 3 4 5; do
    rmdir "$CGROUP"
    mkdir "$CGROUP"
    wait_until prints 'counting counting stopped stopped counting' column "$target/stat" 7
    run 1
done
assert_eq "$(cat "$target/$CALLS/count" "$target/$CALLS:stopped/count" \
    "$target/$CALLS+cs/$CALLS/count" "$target/$CALLS:period=1/count" | xargs)" '5 5 123 128'

remove "$CGROUP"
rmdir "$target"
refute test -e "$target"
assert_eq "$(subdirectories "$PMU/cgroup")" '' "cgroups listed"
daemon_stop

daemon_start -o retain=1
mkdir "$CGROUP" "$target/page-faults"
rmdir "$CGROUP"
wait_until not test -e "$target"
