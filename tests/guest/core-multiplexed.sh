#!/bin/sh
# With 12 events on 6 counters, count is about half and scaled is within 1%. An event that has not
# had its turn is an error, not a 0.
. "$TESTS/lib.sh"

make_twelve() {
    workload_start
    for tag in $(seq 12); do
        mkdir "$PMU/$PID/instructions:u:tag=t$tag"
    done
}

daemon_start
make_twelve
assert_file "$PMU/$PID/instructions:u:tag=t12/count" 0
tell "$PID" loop 100000000
for event in "$PMU/$PID"/*/; do
    assert_near "$(cat "$event/scaled")" 200000000 1 "$event/scaled"
    assert_near "$(cat "$event/count")" 100000000 10 "$event/count"
    assert_cause "$event" multiplexed
    assert_field "$event/info" state counting
done

# Counters change hands at a timer tick, and this ends before six ticks have passed.
make_twelve
tell "$PID" loop 500000
starved=0
for event in "$PMU/$PID"/*/; do
    if [ "$(field "$event/info" running_ns)" = 0 ]; then
        assert_field "$event/info" state starved
        assert_errno ENODATA cat "$event/count"
        assert_errno ENODATA cat "$event/scaled"
        assert_cause "$event" starved
        starved=$((starved + 1))
    fi
done
assert_between $starved 5 6 "starved events"
