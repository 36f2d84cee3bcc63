#!/bin/sh
# What is gone can be removed with rm -r, and an old daemon leaves its successor alone.
. "$TESTS/lib.sh"

daemon_start
workload_start
mkdir "$PMU/$PID/cs" "$PMU/$PID/faults"
workload_end "$PID"
rm -r "${PMU:?}/$PID"/*
refute test -e "$PMU/$PID"

cgroup_make pod
mkdir "$CGROUP/container"
mkdir "$CGROUP_TARGET/container/cs"
rmdir "$CGROUP/container" "$CGROUP"
rm -r "$CGROUP_TARGET/container"
refute test -e "$CGROUP_TARGET"

old=$DAEMON
exec 7<"$PMU/stat"
umount -l "$PMU"
daemon_start 7<&-
workload_start
mkdir "$PMU/$PID/$WATCH"
kill "$old"
wait_until ended "$old"
tell "$PID" write 5
assert_file "$PMU/$PID/$WATCH/count" 5
