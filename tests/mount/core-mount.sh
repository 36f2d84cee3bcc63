#!/bin/sh
# Starting and ending: in the background, on a stale mount, on a live one, and by each kind of unmount.
. "$TESTS/lib.sh"

counts() {
    mkdir "$PMU/$PID/$WATCH"
    tell "$PID" write 10
    assert_file "$PMU/$PID/$WATCH/count" 10
}

mounts_here() {
    grep -c " $PMU fuse.pmufs " /proc/mounts || :
}

nothing_is_left() {
    assert_eq "$(mounts_here)" 0 mounts
    wait_until not pgrep -r R,S,D '^pmufs' >/dev/null
}

workload_start

# Without -f it makes the mount point, lets go of its output, and returns once the mount answers.
output=$(pmufs "$PMU" 2>&1)
assert_eq "$output" ''
counts
umount "$PMU"
nothing_is_left

for unmount in umount 'fusermount3 -u'; do
    daemon_start
    counts
    $unmount "$PMU"
    daemon_wait
    nothing_is_left
done

daemon_start
counts
exec 3<"$PMU/$PID/$WATCH/count"
daemon_stop
refute cat <&3
exec 3<&-
nothing_is_left

daemon_start
counts
for options in '' -f; do
    refute timeout 20 pmufs $options "$PMU" 2>refusal
    assert_eq "$(wc -l <refusal)" 1 "lines in the refusal"
    assert_grep "$PMU.*already|already.*$PMU" refusal
done
assert_eq "$(mounts_here)" 1 mounts
assert_file "$PMU/$PID/$WATCH/count" 10

daemon_kill
assert_errno ENOTCONN cat "$PMU/$PID/$WATCH/count"
daemon_start
assert_eq "$(mounts_here)" 1 mounts
counts

daemon_kill
pmufs "$PMU"
assert_eq "$(mounts_here)" 1 mounts
counts
umount "$PMU"
nothing_is_left

# A signal that the caller has it ignore does not end it.
WRAPPER='env --ignore-signal=HUP,INT' daemon_start
kill -HUP "$DAEMON"
kill -INT "$DAEMON"
sleep 0.2
counts
daemon_stop
for signal in HUP INT; do
    WRAPPER='env --default-signal' daemon_start
    kill -$signal "$DAEMON"
    daemon_wait
done
