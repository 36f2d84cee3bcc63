#!/bin/sh
# An ordinary user's refusals at each level of perf_event_paranoid, and that each fix is enough.
. "$TESTS/lib.sh"

paranoid() {
    echo "$1" >/proc/sys/kernel/perf_event_paranoid
}

# denied PATH CAUSE WORDS: leaves the text in `error`
denied() {
    assert_errno EACCES as-user 1000 mkdir "$PMU/$1"
    as-user 1000 cat "$PMU/error" >error
    as-user 1000 rmdir "$PMU/$1" 2>/dev/null || :
    assert_field error cause "$2"
    assert_field error certainty confirmed
    assert_grep "$3" error
}

daemon_start -o allow_other
workload_start as-user 1001
other=$PID
workload_start as-user 1000

paranoid 3
denied "$PID/cycles:u" paranoid 'paranoid is 3.*dummy'
assert_grep 'paranoid=2' error
denied system/cycles paranoid 'paranoid=0'
as-user 1000 cat "$PMU/host" >host
assert_field host may_count_user_mode no
assert_field host cause paranoid
assert_field "$PMU/host" may_count_cpus yes

paranoid 2
as-user 1000 mkdir "$PMU/$PID/cycles"
assert_field "$PMU/$PID/cycles/error" cause user-only
denied "$PID/instructions:k" paranoid 'This opens here: instructions:u$'
denied "$PID/context-switches" paranoid 'always read 0'
assert_grep 'paranoid=1' error
denied "$other/cycles" not-your-process "task $other"
refute_grep 1001 error
as-user 1000 cat "$PMU/host" >host
assert_field host may_count_user_mode yes
assert_field host may_count_kernel_mode no
assert_field host may_count_cpus no

paranoid 1
as-user 1000 mkdir "$PMU/$PID/context-switches"
denied cpu/0/cycles paranoid 'paranoid is 1; this needs 0'

paranoid 0
as-user 1000 mkdir "$PMU/cpu/0/cycles"
tell "$PID" dumpable 0
denied "$PID/page-faults" not-your-process 'not dumpable'
