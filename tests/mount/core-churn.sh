#!/bin/sh
# Attaching to a process that keeps replacing its threads never counts one twice, and says so
# whenever it may have missed one.
# builds: plain asan tsan
. "$TESTS/lib.sh"

# attach THREADS PAUSE_US ROUNDS: sets $exact to the number of attaches that claimed to be exact
attach() {
    workload_start
    tell "$PID" threads "$1"
    event=$PMU/$PID/$WATCH
    exact=0
    for _ in $(seq "$3"); do
        tell "$PID" churn "$2"
        mkdir "$event"
        replaced=$(tell "$PID" calm)
        writes=$(tell "$PID" each 1)
        if grep -q '^cause: inexact-attach' "$event/error"; then
            assert_between "$(cat "$event/count")" 0 "$writes" "an inexact count"
        else
            assert_eq "$(cat "$event/count")" "$writes" "the count after $replaced replacements"
            exact=$((exact + 1))
        fi
        rmdir "$event"
    done
    workload_end "$PID"
    echo "$1 threads, $2 us apart: $exact of $3 attaches exact"
}

daemon_start
attach 8 0 40
attach 200 200 5
attach 8 2000 40
assert_between $exact 20 40 "exact attaches under light churn"
