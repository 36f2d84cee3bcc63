#!/bin/sh
# A thread target counts and samples that thread alone, and keeps its values when the thread ends.
. "$TESTS/monitoring.sh"

daemon_start
workload_start
thread=$(tell "$PID" thread)
target=$PMU/thread/$thread
assert_eq "$(subdirectories "$PMU/thread")" '' "threads listed before mkdir"
mkdir "$target/$WATCH" "$target/$WATCH:period=1" "$PMU/thread/$PID/$WATCH" "$PMU/$PID/$WATCH"
assert_eq "$(subdirectories "$PMU/thread")" "$PID $thread" "threads listed"

offspring=$(tell "$thread" thread)
tell "$PID" write 1
tell "$thread" write 20 fork 300
tell "$offspring" write 4000
assert_file "$target/$WATCH/count" 20
assert_file "$target/$WATCH:period=1/scaled" 20
assert_file "$PMU/thread/$PID/$WATCH/count" 1
assert_file "$PMU/$PID/$WATCH/count" 4321
assert_eq "$(rows "$target/$WATCH:period=1/samples" | cut -f 2,3 | uniq -c | xargs)" "20 $PID $thread"
assert_eq "$(column "$target/stat" 1,3)" "thread/$thread 20 thread/$thread 20"
assert_eq "$(column "$PMU/$PID/$WATCH/parts" 1,3)" "thread/$PID 1 thread/$thread 4320"

tell "$thread" leave
wait_state "$target/$WATCH" exited
tell "$offspring" write 1
assert_file "$target/$WATCH/count" 20
assert_field "$PMU/thread/$PID/$WATCH/info" state counting
assert_errno ESRCH mkdir "$target/page-faults"
rmdir "$target"
refute test -e "$target"
assert_errno ENOENT mkdir "$PMU/$offspring/page-faults"
assert_grep "thread/$offspring" "$PMU/error"
