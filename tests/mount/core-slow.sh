#!/bin/sh
# A slow attach holds up only its own directory, and a slow close holds up nothing.
. "$TESTS/lib.sh"

# stall CALL [STRACE_OPTION...]: the daemon's calls of it hang until `release`
stall() {
    call=$1
    shift
    : >calls
    strace -f -p "$DAEMON" -o calls -e "trace=$call" -e "inject=$call:delay_enter=100s" "$@" \
        2>attached &
    tracer=$!
    wait_until grep -q attached attached
}

release() {
    kill -KILL $tracer
    wait $tracer 2>/dev/null || :
    rm attached
}

others_are_served() {
    tell "$other" write 1
    writes=$((writes + 1))
    assert_eq "$(timeout 20 cat "$PMU/$other/$WATCH/count")" $writes
    assert timeout 20 ls "$PMU" "$PMU/$other" >/dev/null
}

mount_tracefs
daemon_start
workload_start
other=$PID
writes=0
mkdir "$PMU/$other/$WATCH"
workload_start
event=$PMU/$PID/$WATCH

stall perf_event_open
mkdir "$event" &
maker=$!
wait_until grep -q perf_event_open calls
others_are_served
refute ended $maker
release
wait $maker
tell "$PID" write 9
assert_file "$event/count" 9

# A child that starts between the event and its sentinel would be counted, but not waited for.
workload_start
event=$PMU/$PID/$WATCH
stall ioctl -P 'anon_inode:[perf_event]'
mkdir "$event" &
maker=$!
wait_until grep -q SET_OUTPUT calls
child=$(tell "$PID" child)
release
wait $maker
tell "$child" write 5
tell "$PID" write 2
assert_file "$event/count" 2

mkdir "$PMU/$PID/sched:sched_switch"
tell "$PID" threads 200
mkdir "$PMU/$PID/page-faults"
for name in "$WATCH" sched:sched_switch page-faults; do
    stall close -P 'anon_inode:[perf_event]'
    assert timeout 20 rmdir "$PMU/$PID/$name"
    wait_until grep -q close calls
    others_are_served
    release
done
