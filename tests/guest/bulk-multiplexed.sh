#!/bin/sh
# Under multiplexing scaled can fall when the rate changes; the counter in metrics.prom never does.
. "$TESTS/monitoring.sh"

# falls FILE: how often a series in its `name value` lines fell
falls() {
    awk '$2 + 0 < last[$1] { falls++ } { last[$1] = $2 + 0 } END { print falls + 0 }' "$1"
}

scrape() {
    grep -E '^pmufs_.*_total' "$PMU/metrics.prom" >>metrics
    rows "$PMU/stat" | cut -f 2,4 | grep -v "$TAB-" >>scaled || :
}

daemon_start
workload_start
mkdir "$PMU/$PID/cs"
for tag in $(seq 12); do
    mkdir "$PMU/$PID/instructions:u:tag=t$tag"
done
# Time in the kernel counts no user instructions, so the rate swings.
for _ in $(seq 15); do
    tell "$PID" loop 3000000
    scrape
    tell "$PID" getppid 20000
    scrape
done
assert test "$(falls scaled)" -gt 0
assert_eq "$(falls metrics)" 0 "falls in metrics.prom"

control "$PMU/$PID" reset
assert_eq "$(metric "$PMU/metrics.prom" pmufs_events_total instructions:u:tag=t1)" 0 "after reset"
for _ in $(seq 10); do
    tell "$PID" loop 20000000
    scrape
done
for tag in $(seq 12); do
    event=instructions:u:tag=t$tag
    assert_eq "$(cell "$PMU/stat" "$event" 3)" "$(cat "$PMU/$PID/$event/count")" "$event in stat"
    assert_near "$(metric "$PMU/metrics.prom" pmufs_events_total "$event")" 400000000 1 "$event"
done
assert_near "$(metric "$PMU/metrics.prom" pmufs_event_enabled_seconds_total "$event")" 0.4 3 enabled
assert_near "$(metric "$PMU/metrics.prom" pmufs_event_running_seconds_total "$event")" 0.2 15 running
assert_grep '^ +[34][0-9]{2},[0-9]{3},[0-9]{3} +[45][0-9]\.[0-9]% +counting ' "$PMU/$PID/summary"
assert_grep '^instructions:u:tag=t1: multiplexed: ' "$PMU/$PID/summary"
