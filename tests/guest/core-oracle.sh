#!/bin/sh
# The emulated PMU and the workload give the quantities that the other cases rely on, as perf sees it.
. "$TESTS/lib.sh"

short=$(perf_count instructions:u workload loop 1000000)
long=$(perf_count instructions:u workload loop 9000000)
assert_near $((long - short)) 16000000 0.01 "instructions in 8,000,000 more rounds"
assert_eq "$(perf_count "$WATCH" workload write 100 threads 3 each 10 fork 5)" 135
