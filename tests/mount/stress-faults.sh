#!/bin/sh
# Each allocation and system call of a mkdir fails in turn: a clear error or a right count, no leak.
# deadline: 300
. "$TESTS/lib.sh"
. "$TESTS/stress.sh"

# fail_each UID EVENT [USUAL_ERRNO]
fail_each() {
    calls=$(fail-each "$PMU" "$DAEMON" "$PID" "$older/count" "$2" "$1" "${3:-0}")
    echo "${2#"$PMU"/} as $1: $calls calls"
    assert_between "$calls" 10 5000 "the calls of mkdir $2"
}

export ASAN_OPTIONS="$ASAN_OPTIONS:verify_asan_link_order=0"
faulty_daemon_start -o allow_other
workload_start as-user 1000
tell "$PID" threads 1
target=$PMU/$PID
older=$target/$WATCH:tag=older
mkdir "$older"
cgroup_make counted
echo "$PID" >"$CGROUP/cgroup.procs"

fail_each 0 "$target/$WATCH"
fail_each 0 "$PMU/thread/$PID/$WATCH+page-faults"
fail_each 0 "$target/$WATCH:period=1"
fail_each 0 "$target/nonsense" 22
fail_each 0 "$CGROUP_TARGET/$WATCH"
fail_each 1000 "$target/$WATCH"
fail_each 1000 "$target/$WATCH:period=1:stack"
fail_each 1001 "$target/$WATCH" 13
