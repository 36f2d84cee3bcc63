#!/bin/sh
# stop, start and reset are exact, and are understood however they are typed.
# builds: plain asan tsan
. "$TESTS/lib.sh"

daemon_start
workload_start
tell "$PID" threads 2
event=$PMU/$PID/$WATCH
mkdir "$event" "$event:stopped"
child=$(tell "$PID" child)

# Makes 15 writes, from every kind of task.
work() {
    tell "$PID" write 1 each 2 fork 4 >/dev/null
    tell "$child" write 6
}

# expect STATE COUNT
expect() {
    assert_field "$event/info" state "$1"
    assert_file "$event/count" "$2"
    assert_file "$event/scaled" "$2"
}

work
expect counting 15
echo reset >"$event/control"
expect counting 0
work
expect counting 15

for round in 1 2 3; do
    control "$event" stop
    work
    expect stopped $((15 * round))
    control "$event" start
    work
    expect counting $((15 * round + 15))
done

control "$event" start
expect counting 60
control "$event" stop
control "$event" stop
expect stopped 60
control "$event" reset
expect stopped 0
assert_field "$event/info" enabled_ns 0

# A thread that was started while the event was stopped.
late=$(tell "$PID" thread)
control "$event" start
tell "$late" write 8
expect counting 8

for form in 'stop' 'STOP\n' 'Stop\r\n' ' stop \n'; do
    control "$event" start
    printf '%b' "$form" >"$event/control"
    expect stopped 8
done
printf 'RESET\r\n' >>"$event/control"
expect stopped 0
for word in sto stopp 'stop now' 1; do
    assert_errno EINVAL control "$event" "$word"
done
expect stopped 0

# A target's control file acts on all of its events.
assert_field "$event:stopped/info" state stopped
work
assert_file "$event:stopped/count" 0
control "$PMU/$PID" start
work
expect counting 15
assert_file "$event:stopped/count" 15
control "$PMU/$PID" reset
expect counting 0
assert_file "$event:stopped/count" 0
