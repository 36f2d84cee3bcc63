#!/bin/sh
# Each quota gives EDQUOT and the cause `quota`, binds one user alone, and is given back.
. "$TESTS/lib.sh"
. "$TESTS/sharing.sh"

# over_quota OPTION COMMAND...
over_quota() {
    option=$1
    shift
    assert_errno EDQUOT alice "$@"
    assert_refusal alice EDQUOT quota
    assert_grep "$option" refusal
}

others_are_served() {
    bob mkdir "$PMU/$bobs/$WATCH"
    tell "$bobs" write 4
    assert_eq "$(bob cat "$PMU/$bobs/$WATCH/count")" 4
    bob rmdir "$PMU/$bobs"
    mkdir "$target/page-faults:period=1:tag=root"
    assert cat "$PMU/metrics.prom" >/dev/null
    rmdir "$target/page-faults:period=1:tag=root"
}

# make_events COUNT
make_events() {
    seq -f "$target/page-faults:tag=t%g" "$1" | alice xargs mkdir
}

workload_start as-user 1001
bobs=$PID
workload_start as-user 1000
target=$PMU/$PID

# Refused events count too.
daemon_start -o allow_other,max_events=5
make_events 4
assert_errno EINVAL alice mkdir "$target/nonsense"
over_quota max_events mkdir "$target/task-clock"
refute test -e "$target/task-clock"
others_are_served
rmdir "$target"
make_events 5
daemon_stop

daemon_start -o allow_other,max_open_files=3
make_events 1
count=$target/page-faults:tag=t1/count
over_quota max_open_files paste "$count" "$count" "$count" "$count"
alice sh -c "exec 3<$count 4<$count 5<$count; ! cat $count && cat $PMU/error" >held 2>&1
assert_grep '^cause: quota$' held
wait_until alice paste "$count" "$count" "$count" >/dev/null
daemon_stop

daemon_start -o allow_other,max_text_bytes=4000
make_events 100
over_quota max_text_bytes cat "$PMU/stat"
over_quota max_text_bytes cat "$PMU/metrics.prom"
over_quota max_text_bytes ls "$target"
assert alice cat "$count" >/dev/null
others_are_served
daemon_stop

daemon_start -o allow_other,max_sample_bytes=1000
over_quota max_sample_bytes mkdir "$target/$WATCH:period=1"
refute test -e "$target/$WATCH:period=1"
others_are_served
daemon_stop

# Samples stop being kept at the quota, and the count stays exact.
cpus=$(nproc --all)
daemon_start -o allow_other,max_sample_bytes=$((cpus * 200000 + 1000000))
event=$target/$WATCH:period=1
alice mkdir "$event"
tell "$PID" write $((cpus * 5000 + 30000))
assert_file "$event/count" $((cpus * 5000 + 30000))
assert_between "$(rows "$event/samples" | wc -l)" 1 $((cpus * 5000 + 29999)) "kept samples"
alice rmdir "$event"
wait_until alice mkdir "$event"
daemon_stop

daemon_start -o allow_other,max_descriptors=40
tell "$PID" threads 30
over_quota max_descriptors mkdir "$target/$WATCH"
refute test -e "$target/$WATCH"
others_are_served
tell "$PID" join threads 15
alice mkdir "$target/$WATCH"
tell "$PID" join
daemon_stop

# Whatever the quota, a user gets only a share of the daemon's descriptors.
WRAPPER="prlimit --nofile=$((200 + 8 * cpus))" daemon_start -o allow_other
refute make_events $((100 + 4 * cpus)) 2>/dev/null
over_quota descriptors mkdir "$target/task-clock"
others_are_served
