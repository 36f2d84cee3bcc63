#!/bin/sh
# A user gets of the kernel what it would show them itself, and a reopening uses the owner's rights.
# icount: off
. "$TESTS/lib.sh"
. "$TESTS/sharing.sh"

# profile_as CALLER: leaves the samples of some system calls in `text`
profile_as() {
    "$1" mkdir "$event"
    tell "$PID" getppid 100000
    "$1" cat "$event/samples" "$event/folded" >text
    rmdir "$event"
}

echo +pids >/sys/fs/cgroup/cgroup.subtree_control
daemon_start -o $SHARED
workload_start as-user 1000
event=$PMU/$PID/cpu-clock:freq=500:stack

echo 2 >/proc/sys/kernel/perf_event_paranoid
profile_as alice
assert_grep workload text
refute_grep '0xffff8[0-9a-f]{11}|el0_svc' text

echo 1 >/proc/sys/kernel/perf_event_paranoid
profile_as alice
assert_grep el0_svc text

# Names that root has had looked up are not passed on.
echo 1 >/proc/sys/kernel/kptr_restrict
profile_as root
assert_grep el0_svc text
profile_as alice
refute_grep el0_svc text

echo 0 >/proc/sys/kernel/perf_event_paranoid
cgroup_make service
event=$CGROUP_TARGET/page-faults
alice mkdir "$event"
mkdir "$event:tag=root"
rmdir "$CGROUP"
wait_state "$event" exited
wait_state "$event:tag=root" exited
echo 2 >/proc/sys/kernel/perf_event_paranoid
mkdir "$CGROUP"
wait_state "$event:tag=root" counting
assert_field "$event/info" state exited
assert_cause "$event" reopen-failed
