#!/bin/sh
# At every level of perf_event_paranoid, mkdir grants what the kernel grants the caller.
# icount: off
# deadline: 400
. "$TESTS/lib.sh"
. "$TESTS/sharing.sh"

# New cgroups get the perf_event controller only after some controller has been switched on.
echo +pids >/sys/fs/cgroup/cgroup.subtree_control
echo 2 >/proc/sys/kernel/perf_event_paranoid
daemon_start -o $SHARED
make_targets

# Each level, with what alice gets on her own process and on a CPU.
for level in 3:EACCES:EACCES 2:user:EACCES 1:all:EACCES 0:all:all -1:all:all; do
    echo "${level%%:*}" >/proc/sys/kernel/perf_event_paranoid
    compare_with_kernel
    assert_eq "$(awk '/^alice (own|cpu) / { printf ":%s", $3 }' table)" ":${level#*:}" "level $level"
    refute_grep '^alice (bob|root|daemon|helper|setuid|not-dumpable|closed-cgroup) (all|user)$' table
done
assert_errno EACCES alice mkdir "$CGROUP_TARGET/page-faults"
assert_refusal alice EACCES cgroup-unreadable
