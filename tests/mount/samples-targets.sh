#!/bin/sh
# On every kind of target, a program's 75% and 25% show as that, in time order and with stacks.
# builds: plain asan tsan
. "$TESTS/lib.sh"
. "$TESTS/samples-lib.sh"

# 10,000 samples make 3 points seven standard deviations, however a busy host scatters them.
CLOCK='cpu-clock:u:freq=4999:stack'
daemon_start
cgroup_make split
cpu=$(first_cpu)
paused taskset -c "$cpu" profiled stop split 2000
echo "$PID" >"$CGROUP/cgroup.procs"
for target in "$PMU/$PID" "$PMU/thread/$PID" "$PMU/cpu/$cpu" "$PMU/system" "$CGROUP_TARGET"; do
    mkdir "$target/$CLOCK"
    set -- "$@" "$target/$CLOCK"
done
run_out

for event; do
    case $event in
    */cpu/* | */system/* | */cgroup/*)
        control "$event" stop
        outermost='profiled;.*'
        ;;
    *) outermost='.*' ;;
    esac
    assert_split "$event"
    assert_named "$event" heavy "$PROGRAMS/profiled"
    assert_covers "$event"
    assert_grep "^${outermost}main;repeat;outer;heavy [0-9]{3,}\$" "$event/folded"
    assert_grep "^${outermost}main;repeat;outer;light [0-9]{3,}\$" "$event/folded"
    assert sort -c -s -r -n -k 1,1 "$event/profile"

    rows "$event/samples" >samples
    assert sort -c -s -n -k 1,1 samples
    assert_eq "$(awk -F "$TAB" '{ print NF }' samples | sort -u)" 11 columns
    assert_grep "^[0-9]+	$PID	$PID	$cpu	200040	0x[0-9a-f]+	heavy\+0x[0-9a-f]{1,2}	$PROGRAMS/profiled	-	-	-\$" samples
done
assert_between "$(head -n 1 "$1/profile" | cut -f 1)" 72 78 "heavy's percentage"

# The events that have ended need no helper any more.
rmdir "$3" "$4" "$5"
wait_until prints 1 helper_count
assert_split "$1"

echo "groups in which only one member samples, and an event that starts at exec"
paused profiled stop exec profiled split 200
mkdir "$PMU/$PID/$CLOCK+page-faults" "$PMU/$PID/page-faults+$CLOCK" "$PMU/$PID/$CLOCK:onexec"
run_out
for event in "$CLOCK+page-faults/$CLOCK" "page-faults+$CLOCK/$CLOCK" "$CLOCK:onexec"; do
    assert_named "$PMU/$PID/$event" heavy
done
