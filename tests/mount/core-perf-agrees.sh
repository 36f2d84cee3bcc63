#!/bin/sh
# On one run of xz -T4, the counts are those of perf stat.
. "$TESTS/lib.sh"

seq 600000 >input
daemon_start
workload_start
wait_until grep -q '^State:.S' "/proc/$PID/status"
for name in page-faults minor-faults context-switches task-clock; do
    mkdir "$PMU/$PID/$name"
done

# The process sleeps until both tools count it, then becomes xz.
mkfifo finished
perf stat -x, -o counted -e page-faults,minor-faults,context-switches,task-clock -p "$PID" -- \
    sh -c "workload tell $PID exec xz -T4 -1 --block-size=256KiB input && cat finished" &
perf=$!
wait "$PID"
: >finished
wait $perf
assert xz -t input.xz

perf_value() {
    awk -F, -v name="$1" '$3 == name { printf "%.0f", $1 * ($2 == "msec" ? 1e6 : 1) }' counted
}

wait_state "$PMU/$PID/page-faults" exited
assert_between "$(perf_value page-faults)" 500 1e9 "page faults by perf"
assert_file "$PMU/$PID/page-faults/count" "$(perf_value page-faults)"
assert_file "$PMU/$PID/minor-faults/scaled" "$(perf_value minor-faults)"
# A thread can be preempted between the detaching of one tool's event and the other's.
switches=$(perf_value context-switches)
assert_between "$(cat "$PMU/$PID/context-switches/count")" $((switches - 5)) $((switches + 5))
assert_near "$(cat "$PMU/$PID/task-clock/count")" "$(perf_value task-clock)" 1 task-clock
