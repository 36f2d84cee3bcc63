#!/bin/sh
# A group's directory, its members and its presets, on each kind of target.
. "$TESTS/monitoring.sh"

daemon_start
cgroup_make a
workload_start_in "$CGROUP"
name=$CALLS+page-faults:u
for target in "$PMU/$PID" "$PMU/thread/$PID" "$CGROUP_TARGET"; do
    tell "$PID" touch 1 getppid 1
    group=$target/$name
    mkdir "$group"
    tell "$PID" getppid 123 touch 1000
    assert_eq "$(cd "$group" && echo *)" \
        "control count error info page-faults:u parts ratios scaled stat $CALLS"
    assert_eq "$(cd "$group/$CALLS" && echo *)" 'count error info samples scaled'
    faults=$(cat "$group/page-faults:u/count")
    assert_between "$faults" 1000 1020 faults
    assert_eq "$(xargs <"$group/count") $(xargs <"$group/scaled")" "123 $faults 123 $faults"
    assert_eq "$(column "$group/stat" 2,3,8)" "$name/$CALLS 123 all $name/page-faults:u $faults user"
    assert_eq "$(cat "$target/stat")" "$(cat "$group/stat")" "the target's stat"
    assert_file "$group/ratios" ''

    control "$group" stop
    tell "$PID" getppid 50 touch 50
    assert_eq "$(column "$group/stat" 3,7)" "123 stopped $faults stopped"
    control "$group" 'reset start'
    tell "$PID" getppid 7
    assert_file "$group/$CALLS/count" 7
    rmdir "$group/$CALLS"
    assert_file "$group/$CALLS/count" 7
    rm -r "$group"
    refute test -e "$group"
done

cd "$PMU/$PID"
mkdir @os @OS:stopped "cs:tag=mine+$CALLS:period=1"
tell "$PID" touch 1000 spin 100 getppid 5
assert_eq "$(column @os/stat 2)" '@os/task-clock @os/context-switches @os/cpu-migrations @os/page-faults'
assert_between "$(cat @os/page-faults/count)" 1000 1020 faults
assert_between "$(cat @os/task-clock/count)" 90000000 10000000000 task-clock
assert_eq "$(column @OS:stopped/stat 3,7)" '0 stopped 0 stopped 0 stopped 0 stopped'
assert_eq "$(rows "cs:tag=mine+$CALLS:period=1/$CALLS:period=1/samples" | wc -l)" 5 samples
assert test -e "cs:tag=mine+$CALLS:period=1/$CALLS:period=1/profile"
refute test -e "cs:tag=mine+$CALLS:period=1/cs/profile"

# A group is opened whole or not at all.
before=$(perf_descriptors)
for bad in cs+cs cs+CS cs+ +cs cs+no-such-event @nothing @os+page-faults; do
    assert_errno EINVAL mkdir "$bad"
    assert_errno EINVAL cat "$bad/count"
done
assert_errno ENOSPC mkdir "cs+mem:0x1000:w+mem:0x2000:w+mem:0x3000:w+mem:0x4000:w+mem:0x5000:w"
assert_errno ENOSPC cat cs+mem:0x1000:w+*/cs/count
wait_until prints "$before" perf_descriptors
