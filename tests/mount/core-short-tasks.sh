#!/bin/sh
# A task's last time slice is missing from the events that are bound to other CPUs than its own.
# Neither the times of a sampling event nor the bulk files may depend on them.
. "$TESTS/lib.sh"

daemon_start
for cpu in $(taskset -cp $$ | sed 's/.*: //; s/[-,]/ /g'); do
    workload_start taskset -c "$cpu"
    mkdir "$PMU/$PID/task-clock:freq=99" "$PMU/$PID/$WATCH"
    for round in $(seq 10); do
        thread=$(tell "$PID" thread)
        cat "$PMU/stat" >/dev/null
        tell "$thread" write 100 leave
        wait_until not test -e "/proc/$PID/task/$thread"
        assert_eq "$(awk -v event="$WATCH" '$2 == event { print $3 }' "$PMU/$PID/stat")" \
            $((100 * round))
        tell "$PID" fork 0
    done
    workload_end "$PID"
    clock=$PMU/$PID/task-clock:freq=99
    assert_near "$(field "$clock/info" enabled_ns)" "$(cat "$clock/count")" 2
done
