#!/bin/sh
# A sampling event gives real samples, and its count is not inflated by its per-CPU descriptors.
# builds: plain asan tsan
. "$TESTS/lib.sh"

daemon_start
workload_start
thread=$(tell "$PID" thread)
event=$PMU/$PID/$WATCH:period=1
clock=$PMU/$PID/cpu-clock:freq=99
mkdir "$event" "$clock" "$PMU/$PID/cpu-clock"
child=$(tell "$PID" child)

cpus=$(python3 -c 'import os; print(*sorted(os.sched_getaffinity(0))[:2])')
rounds=0
for cpu in $cpus; do
    tell "$PID" pin "$cpu" write 100 spin 300
    tell "$thread" pin "$cpu" write 20
    tell "$child" pin "$cpu" write 3
    rounds=$((rounds + 1))
done
assert_file "$event/count" $((rounds * 123))
assert_file "$event/scaled" $((rounds * 123))
assert_field "$event/info" samples $((rounds * 123))
assert_field "$event/info" lost 0

assert_eq "$(head -n 1 "$event/samples" | tr -d '#' | xargs)" \
    'time_ns pid tid cpu period ip symbol object addr weight source'
rows "$event/samples" >samples
assert sort -c -n -s -k 1,1 samples
for cpu in $cpus; do
    printf '%s\n' "100 $PID $PID $cpu 1" "20 $PID $thread $cpu 1" "3 $child $child $cpu 1"
done >expected
cut -f 2-5 samples | uniq -c | awk '{ $1 = $1; print }' | diff expected -
rows "$event/samples" | cmp - samples

assert_near "$(cat "$clock/scaled")" "$(cat "$PMU/$PID/cpu-clock/scaled")" 2 "cpu-clock, sampled"
assert_near "$(rows "$clock/samples" | wc -l)" $((rounds * 30)) 50 "samples at 99 Hz"

assert_eq "$(rows "$PMU/$PID/cpu-clock/samples")" '' "samples of an event that only counts"
assert_grep '^#.*(freq|period)=' "$PMU/$PID/cpu-clock/samples"

control "$event" reset
tell "$PID" write 2
assert_eq "$(rows "$event/samples" | wc -l)" 2 "samples after reset"
