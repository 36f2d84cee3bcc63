#!/bin/sh
# With perf_event in a cgroup v1 hierarchy, the kernel counts no v2 cgroup, and `error` says so.
. "$TESTS/monitoring.sh"

mkdir v1
mount -t cgroup -o perf_event none v1
daemon_start
cgroups_ready
cgroup_make service
assert_errno EOPNOTSUPP mkdir "$CGROUP_TARGET/cs"
assert_cause "$CGROUP_TARGET/cs" cgroup-v1
