#!/bin/sh
# A group opens on a thread whose children come and go between the opens of its members.
. "$TESTS/lib.sh"
. "$TESTS/sharing.sh"

daemon_start -o $SHARED
workload_start as-user 1000
thread=$(tell "$PID" thread)
# On one CPU, the kernel swaps the events of a task and its child.
# shellcheck disable=SC2046 # a list of words
while workload tell "$thread" pin 0 $(yes fork 0 | head -n 50) 2>/dev/null; do :; done &

# Another user's opens are further apart than root's.
group=$PMU/$PID/page-faults+task-clock+minor-faults+major-faults
for _ in $(seq 60); do
    alice mkdir "$group"
    assert_grep "^thread/$thread$TAB" "$group/parts"
    wait_until not prints 0 cat "$group/page-faults/count"
    rmdir "$group"
done
workload_end "$PID"

# Threads that got half of the group are waited for.
workload_start as-user 1000
tell "$PID" threads 8 churn 0
group=$PMU/$PID/page-faults+task-clock+minor-faults+major-faults
for _ in 1 2 3; do
    alice mkdir "$group"
    rmdir "$group"
done
