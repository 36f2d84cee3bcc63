#!/bin/sh
# A real Prometheus scrapes two mounts, each behind its own node_exporter, and a PromQL sum gives the
# known total. The agents run as an ordinary user of the readers group, in a network of their own.
# builds: plain
# deadline: 240
[ -n "${OWN_NETWORK-}" ] || OWN_NETWORK=yes exec unshare --net sh "$0"
. "$TESTS/monitoring.sh"
need prometheus prometheus-node-exporter promtool
busybox ip link set lo up
PATIENCE=90

ask() {
    promtool query instant -o json http://127.0.0.1:19090 "$1" | jq -r '.[].value[1]'
}

# host NAME CALLS: a mount, and a process on it that makes that many calls
host() {
    PMU=$SCRATCH/$1
    daemon_start -o allow_other,readers=nogroup
    workload_start
    tell "$PID" name "$1\"\\"
    mkdir "$PMU/$PID/$CALLS" "$PMU/$PID/@os" "$PMU/system/cpu-clock"
    refute mkdir "$PMU/$PID/no-such-event"
    tell "$PID" getppid "$2"
}

host one 1000
host two 234
cp "$SOURCE/examples/prometheus-queries" .
TMPDIR=$SCRATCH as-user 65534 ./prometheus-queries "$SCRATCH/one" "$SCRATCH/two" >output 2>errors &
example=$!

total="sum(pmufs_events_total{event=\"$CALLS\"})"
wait_until prints 1234 ask "$total"
assert_eq "$(ask 'sum(node_textfile_scrape_error)')" 0 "scrape errors"
assert_eq "$(ask "pmufs_events_total{event=\"$CALLS\",process='two\"\\\\'}")" 234 "by process name"
assert_eq "$(ask 'count(pmufs_event_up == 0)')" 2 "events that are not counting"

# A new counter takes a mkdir, and no restart.
mkdir "$PMU/thread/$PID/$CALLS"
tell "$PID" getppid 5000
wait_until prints 11234 ask "$total"
wait_until grep -q "^{event=\"$CALLS\"} => 11234 " output
wait_until grep -q '^{event="@os/task-clock".*instance.*} => 0' output
wait_until grep -q '^pmufs_event_up{event="no-such-event".*} => 0' output
refute_grep 'bad_data|execution|textfile' errors

# Only the three agents listen.
assert_eq "$(cat /proc/net/tcp /proc/net/udp /proc/net/*p6 2>/dev/null |
    awk '$4 == "0A" || $4 == "07" { print $2 }' | sort | xargs)" \
    '0100007F:4A92 0100007F:4A93 0100007F:4A94' "listening sockets"
kill $example
wait $example || :
assert_eq "$(pgrep -c prometheus || :)" 0 "agents left"
