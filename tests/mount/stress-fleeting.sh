#!/bin/sh
# Processes exit while their mkdir finishes, under a name that another event has already.
# builds: plain asan tsan
. "$TESTS/lib.sh"
. "$TESTS/stress.sh"

daemon_start
workload_start
mkdir "$PMU/$PID/$WATCH" "$PMU/$PID/page-faults"
rounds=$((1000 * STRESS))
fleeting $rounds "$PMU" page-faults >first &
fleeting $rounds "$PMU" page-faults >second
wait $!

assert_between $(($(cat first) + $(cat second))) 1 $((2 * rounds)) "events made"
assert_eq "$(rows "$PMU/stat" | cut -f 1 | xargs)" "$PID $PID" "targets left"
tell "$PID" write 1000
assert_file "$PMU/$PID/$WATCH/count" 1000
