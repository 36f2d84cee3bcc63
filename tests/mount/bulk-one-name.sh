#!/bin/sh
# Events of one name each keep the meaning and the owner that they were made with.
. "$TESTS/monitoring.sh"
. "$TESTS/sharing.sh"

pmu_make box "events/calls=event=$(tracepoint_id getppid)"
alias=/sys/bus/event_source/devices/box/events/calls
daemon_start -o $SHARED

# count_calls: on a new process, which makes 8
count_calls() {
    workload_start
    mkdir "$PMU/$PID/box::calls"
    tell "$PID" getppid 8
}

count_calls
first=$PID
count_calls
echo 0.5 >$alias.scale
count_calls
echo halves >$alias.unit
count_calls
echo "event=$(tracepoint_id $RARE)" >$alias
count_calls
rmdir "$PMU/$first/box::calls"
assert_eq "$(jq -c 'map([.count, .scaled, .unit])' "$PMU/stat.json")" \
    '[[8,8,null],[8,4,null],[8,4,"halves"],[0,0,"halves"]]'
rmdir "$PMU"/[0-9]*

# The longest number that a scale can make arrives whole in each format.
echo "event=$(tracepoint_id getppid)" >$alias
echo 0x1p1023 >$alias.scale
count_calls
longest=$(python3 -c 'print(8 * 2 ** 1023)').0
assert_file "$PMU/$PID/box::calls/scaled" "$longest"
assert_eq "$(column "$PMU/stat" 4)" "$longest"
assert_eq "$(metric "$PMU/metrics.prom" pmufs_events_total box::calls)" "$longest"
assert_grep "\"scaled\":$longest," "$PMU/stat.json"
rmdir "$PMU/$PID"

for user in 1000 1001 1000; do
    workload_start as-user $user
    as-user $user mkdir "$PMU/$PID/page-faults:u"
done
assert_eq "$(column "$PMU/stat" 9)" "1000 1001 1000"

# Two names of one encoding are noted for as long as both are there.
workload_start
cd "$PMU/$PID"
mkdir page-faults faults
assert_cause faults same-encoding
mkdir faults:tag=again
rmdir faults
assert_cause page-faults same-encoding
rmdir faults:tag=again
refute_grep same-encoding page-faults/error
for name in faults:nofork faults:onexec faults:mg; do
    mkdir $name
    refute_grep same-encoding $name/error
done
