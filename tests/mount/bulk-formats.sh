#!/bin/sh
# stat, stat.json, metrics.prom and summary, with an event in each state.
. "$TESTS/monitoring.sh"
need promtool

check_metrics() {
    cat "$1" >scraped
    promtool check metrics <scraped
    assert_eq "$(rows scraped | sed 's/ [^ ]*$//' | sort | uniq -d)" '' "duplicate series"
}

daemon_start
header='# target event count scaled enabled_ns running_ns state mode owner'
assert_eq "$(tr '\t' ' ' <"$PMU/stat")" "$header"
assert_file "$PMU/stat.json" '[]'
check_metrics "$PMU/metrics.prom"
assert_grep '^no events' "$PMU/system/summary"

workload_start
gone=$PID
mkdir "$PMU/$gone/$WATCH"
tell "$gone" write 5 name first
workload_end "$gone"
workload_start
target=$PMU/$PID
mkdir "$target/$CALLS" "$target/$WATCH:u" "$target/cs:k:stopped" "$target/cs:onexec" "$target/@os"
refute mkdir "$target/no-such-event"
tell "$PID" getppid 1234567 write 42

for directory in "$PMU" "$target"; do
    check_metrics "$directory/metrics.prom"
    assert_eq "$(jq -r '.[] | [.target, .event, .count, .scaled, .enabled_ns, .running_ns, .state,
        .mode, .owner] | map(. // "-") | @tsv' "$directory/stat.json" | cut -f 1,2,7-)" \
        "$(rows "$directory/stat" | cut -f 1,2,7-)" "stat.json against stat"
done
assert_eq "$(rows "$PMU/stat" | grep -v @os | cut -f 1-4,7- | tr '\t' ' ')" \
    "$gone $WATCH 5 5 exited all 0
$PID $CALLS 1234567 1234567 counting all 0
$PID $WATCH:u 42 42 counting user 0
$PID cs:k:stopped 0 0 stopped kernel 0
$PID cs:onexec 0 0 armed all 0
$PID no-such-event - - refused - 0"
assert_eq "$(jq -c '.[] | select(.state == "refused") | del(.target, .causes[1:])' "$PMU/stat.json")" \
    '{"event":"no-such-event","count":null,"scaled":null,"enabled_ns":null,"running_ns":null,"state":"refused","mode":null,"owner":0,"unit":null,"causes":["unknown-event"]}'
assert_eq "$(jq -c '.[0] | [.target, .count, .scaled, .owner]' "$target/stat.json")" \
    "[\"$PID\",1234567,1234567,0]"

labels="{target=\"$PID\",event=\"$CALLS\",mode=\"all\",owner=\"0\",process=\"workload\"}"
assert grep -qxF "pmufs_events_total$labels 1234567" scraped
assert_near "$(metric scraped pmufs_event_enabled_seconds_total $CALLS)" \
    "$(cell "$target/stat" $CALLS 5)e-9" 0.1 "enabled seconds"
assert_near "$(metric scraped pmufs_event_running_seconds_total $CALLS)" \
    "$(cell "$target/stat" $CALLS 6)e-9" 0.1 "running seconds"
assert_eq "$(grep ^pmufs_event_up "$PMU/metrics.prom" | sed 's/.* //' | xargs)" '0 1 1 0 0 1 1 1 1 0' up
refute_grep '_total.*no-such-event' scraped

# A process that renames itself does not split its series.
tell "$PID" name renamed
assert grep -qxF "pmufs_events_total$labels 1234567" "$PMU/metrics.prom"

assert_grep "^ +1,234,567 +100.0% +counting +$CALLS\$" "$target/summary"
assert_grep '^ +[0-9,]+ ns +100.0% +counting +@os/task-clock$' "$target/summary"
assert_grep '^ +- +- +refused +no-such-event$' "$target/summary"
assert_grep '^no-such-event: unknown-event: [A-Z]' "$target/summary"

# control acts on all the events of its target, and on no others.
rmdir "$target/cs:onexec"
control "$target" stop
tell "$PID" write 100 getppid 100
assert_eq "$(column "$target/stat" 3,7 | cut -d ' ' -f 1-4)" '1234567 stopped 42 stopped'
control "$target" reset
control "$target" start
tell "$PID" write 1 getppid 2
assert_eq "$(column "$target/stat" 3,7 | cut -d ' ' -f 1-4)" '2 counting 1 counting'
assert_eq "$(metric "$target/metrics.prom" pmufs_events_total $CALLS)" 2 "the counter after reset"
assert_field "$target/cs:k:stopped/info" state counting
assert_file "$PMU/$gone/$WATCH/count" 5
assert_errno EINVAL control "$target" restart
