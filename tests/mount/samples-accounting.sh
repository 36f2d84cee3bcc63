#!/bin/sh
# Samples delivered and lost add up to what the kernel made, and none is lost at usual rates.
# builds: plain
. "$TESTS/lib.sh"
. "$TESTS/samples-lib.sh"

# On one CPU, so that a known number of samples fills its ring.
cpu=$(first_cpu)
daemon_start
workload_start

echo "200,000 hits of a breakpoint"
event=$PMU/$PID/$WATCH:period=1
mkdir "$event"
exec 3<"$event/stream"
cat <&3 >streamed &
reader=$!
tell "$PID" write 200000
assert_eq "$(rows "$event/samples" | cut -f 7,9 | sed 's/+0x[0-9a-f]*//' | uniq -c | xargs)" \
    "200000 write_watched $ADDRESS"
assert_field "$event/info" lost 0
refute_grep '^cause: lost-samples' "$event/error"

echo "losses at the very end, which the kernel never announces"
kill -STOP "$DAEMON"
tell "$PID" pin "$cpu" write 60000
workload_end "$PID"
kill -CONT "$DAEMON"
wait $reader
wait_state "$event" exited
lost=$(field "$event/info" lost)
assert_between "$lost" 1 59999 "lost samples"
assert_eq $(($(field "$event/info" samples) + lost)) 260000 "samples and lost"
assert_eq "$(missing "$event/samples" lost)" "$lost" "lost in samples"
assert_eq $(($(rows "$event/samples" | wc -l) + $(missing "$event/samples" dropped) + lost)) 260000
assert_eq $(($(rows streamed | wc -l) + $(missing streamed lost))) 260000 "streamed and lost"
assert_cause "$event" lost-samples
assert_covers "$event"

echo "losses before a reset are forgotten"
workload_start
event=$PMU/$PID/$WATCH:period=1
mkdir "$event"
kill -STOP "$DAEMON"
tell "$PID" pin "$cpu" write 60000
kill -CONT "$DAEMON"
control "$event" reset
tell "$PID" write 10
assert_field "$event/info" samples 10
assert_field "$event/info" lost 0
assert_covers "$event"

echo "a clock's losses count too"
event=$PMU/$PID/cpu-clock:freq=10000:stack
mkdir "$event"
kill -STOP "$DAEMON"
tell "$PID" exec profiled stacks 1000
wait_until ended "$PID"
kill -CONT "$DAEMON"
assert_between "$(field "$event/info" lost)" 1000 20000 "lost samples"
workload_start

echo "an exec does not make a stopped :onexec event sample"
event=$PMU/$PID/$WATCH:period=1:onexec
mkdir "$event"
child=$(tell "$PID" child)
tell "$PID" exec
tell "$PID" write 5
control "$event" stop
tell "$child" exec
tell "$child" write 100
assert_field "$event/info" samples 5
tell "$child" write 100
control "$event" start
tell "$child" write 7
assert_field "$event/info" samples 12
assert_file "$event/count" 12
rmdir "$event"

echo "a fixed period of a software event, and the address of each page fault"
event=$PMU/$PID/page-faults:u:period=10
tell "$PID" pin "$cpu" touch 1
mkdir "$event"
tell "$PID" touch 10000
assert_between "$(field "$event/info" samples)" 1000 1002 "samples of 10,000 faults"
rows "$event/samples" | python3 -c '
import collections, mmap, sys
addresses = [int(line.split("\t")[8], 16) for line in sys.stdin]
steps = collections.Counter(b - a for a, b in zip(addresses, addresses[1:]))
assert steps[10 * mmap.PAGESIZE] >= 995, steps'

echo "frequency mode weighs each sample by its period"
event=$PMU/$PID/page-faults:u:freq=999
mkdir "$event"
tell "$PID" touch 100000 fork 0 fork 0 fork 0
control "$event" stop
rows "$event/samples" >samples
assert_between "$(cut -f 5 samples | sort -u | wc -l)" 2 100000 "different periods"
top=$(head -n 1 "$event/profile")
assert_near "$(echo "$top" | cut -f 1)" "$(awk -F "$TAB" -v top="$(echo "$top" | cut -f 3)+" \
    '{ all += $5 } index($7, top) == 1 { part += $5 } END { print 100 * part / all }' samples)" 0.02
assert_eq "$(awk '{ sum += $NF } END { print sum }' "$event/folded")" \
    "$(awk '{ sum += $5 } END { print sum }' samples)" "events in folded"

echo "20,000 samples a second on every CPU"
rate=$(cat /proc/sys/kernel/perf_event_max_sample_rate)
[ "$rate" -ge 20000 ] || skip "perf_event_max_sample_rate is $rate"
event=$PMU/system/cpu-clock:freq=20000:stack
mkdir "$event"
spinners=
for _ in $(seq "$(nproc)"); do
    profiled split 2000 &
    spinners="$spinners $!"
done
# shellcheck disable=SC2086 # a list of words
wait $spinners
control "$event" stop
assert_field "$event/info" lost 0
assert_between "$(field "$event/info" samples)" $(($(nproc) * 30000)) 1000000000 samples
assert_split "$event"
rows "$event/samples" | sort -c -s -n -k 1,1
