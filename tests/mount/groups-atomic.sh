#!/bin/sh
# A group's members start at one moment and are read at one moment, also while threads come and go.
# builds: plain asan tsan
. "$TESTS/monitoring.sh"

# Two names for the writes to one address.
name=$WATCH+$WATCH:u:len=1
daemon_start
workload_start
group=$PMU/$PID/$name

# The kernel takes the two counts one after the other, so a write can fall between them, and more
# on the rare occasion that the reader's virtual CPU is held up there.
workload tell "$PID" write 2000000000 2>/dev/null &
mkdir "$group"
wait_until not prints 0 cat "$group/$WATCH/count"
python3 - "$group/stat" <<'END'
import os, sys
stat = os.open(sys.argv[1], os.O_RDONLY)
gaps = {}
while len(gaps) < 200:
    first, second = (line.split(b"\t") for line in os.pread(stat, 4096, 0).splitlines()[1:])
    assert first[4:6] == second[4:6], (first, second)
    gaps[first[2]] = abs(int(first[2]) - int(second[2]))
assert sorted(gaps.values())[190] <= 1, gaps
END
kill "$PID"
wait_state "$group/$WATCH" exited

workload_start
tell "$PID" threads 8
group=$PMU/$PID/$name
for pause in 0 0 0 0 0 200 200 200 200 200 2000 2000 2000 2000 2000; do
    tell "$PID" churn $pause
    mkdir "$group"
    for _ in 1 2 3 4 5; do
        cat "$group/stat" "$group/count" "$PMU/metrics.prom" >/dev/null
    done
    control "$group" 'stop start'
    tell "$PID" calm >/dev/null
    writes=$(tell "$PID" each 10)
    count=$(cat "$group/$WATCH/count")
    assert_eq "$(xargs <"$group/count")" "$count $count" "the members' counts"
    grep -q '^cause: inexact-attach' "$group/error" || assert_eq "$count" "$writes" "an exact attach"
    rmdir "$group"
done
