#!/bin/sh
# Samples of cycles arrive, one a period.
. "$TESTS/lib.sh"

daemon_start
workload_start
event=$PMU/$PID/cycles:u:period=1000000
mkdir "$event"
tell "$PID" loop 100000000

assert_near "$(cat "$event/count")" 200000000 0.01 cycles
assert_field "$event/info" lost 0
assert_eq "$(rows "$event/samples" | cut -f 2-5 | uniq -c | xargs)" "200 $PID $PID 0 1000000"
assert_between "$(rows "$event/samples" | cut -f 6 | sort -u | wc -l)" 1 2 "addresses in the loop"
