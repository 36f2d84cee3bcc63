#!/bin/sh
# Final values outlive the process, and `exited` waits for the last child that is counted.
# builds: plain asan tsan
. "$TESTS/lib.sh"

daemon_start
workload_start
event=$PMU/$PID/$WATCH
mkdir "$event" "$event:nofork" "$event:stopped" "$event:period=1"
child=$(tell "$PID" write 10 child)
workload_end "$PID"

wait_state "$event:nofork" exited
tell "$child" write 5
for name in "$event" "$event:period=1"; do
    assert_field "$name/info" state counting
    assert_file "$name/count" 15
done

grandchild=$(tell "$child" child)
workload_end "$child"
tell "$grandchild" write 100
assert_field "$event/info" state counting
kill -KILL "$grandchild"

for name in "$PMU/$PID"/*/; do
    wait_state "$name" exited
done
assert_file "$event/count" 115
assert_file "$event/scaled" 115
assert_file "$event:nofork/count" 10
assert_file "$event:stopped/count" 0
assert_eq "$(rows "$event:period=1/samples" | wc -l)" 115 samples

refute mkdir "$PMU/$PID/page-faults"
rm -r "${PMU:?}/$PID"
refute test -e "$PMU/$PID"
