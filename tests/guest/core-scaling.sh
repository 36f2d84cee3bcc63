#!/bin/sh
# Scaling is right where count x enabled does not fit in 64 bits.
# icount: 8
. "$TESTS/lib.sh"

daemon_start
workload_start
for tag in $(seq 14); do
    mkdir "$PMU/$PID/cycles:u:tag=t$tag"
done

# 2 x 40,000,000 instructions of 256 cycles each, over 20 s.
tell "$PID" loop 40000000
for event in "$PMU/$PID"/*/; do
    count=$(cat "$event/count")
    enabled=$(field "$event/info" enabled_ns)
    running=$(field "$event/info" running_ns)
    assert_eq "$(echo "$count * $enabled > 2^64" | bc)" 1 "whether the product overflows"
    rounded_down=$(echo "$count * $enabled / $running" | bc)
    assert_between "$(cat "$event/scaled")" "$rounded_down" $((rounded_down + 1)) "$event/scaled"
done
