#!/bin/sh
# Names stay right when a binary is deleted, replaced or written over.
# builds: plain asan tsan
. "$TESTS/lib.sh"
. "$TESTS/samples-lib.sh"

daemon_start -o allow_other
alpha=$PROGRAMS/libprofiled-alpha.so
omega=$PROGRAMS/libprofiled-omega.so

for uid in 0 1000; do
    echo "replaced before mkdir, by user $uid"
    cp "$PROGRAMS/profiled" program
    paused as-user $uid ./program stop split 200
    rm program
    cp "$PROGRAMS/workload" program
    as-user $uid mkdir "$PMU/$PID/$CLOCK"
    run_out
    assert_named "$PMU/$PID/$CLOCK" heavy "$SCRATCH/program"
done

echo "written over after it has exited, while its parent goes on"
cat >script <<END
cp "$PROGRAMS/profiled" program
./program split 200
cp "$PROGRAMS/workload" program
./program spin 200
: >program
exec profiled stop
END
paused profiled stop exec sh -e script
event=$PMU/$PID/$CLOCK
mkdir "$event"
step
assert_named "$event" heavy "$SCRATCH/program"
assert_named "$event" loop "$SCRATCH/program"

echo "a library written over between two loads"
cp "$alpha" plugin.so
paused profiled stop library ./plugin.so 200 stop library ./plugin.so 200
event=$PMU/$PID/$CLOCK
mkdir "$event"
step
cp "$omega" plugin.so
run_out
rm plugin.so
assert_eq "$(rows "$event/samples" | cut -f 7 | grep -Eo '^(alpha|omega)' | uniq | xargs)" "alpha omega"

echo "the same where packages put theirs"
mount -t tmpfs packaged /usr/include
cp "$alpha" /usr/include/plugin.so
paused profiled stop library /usr/include/plugin.so 200 stop library /usr/include/plugin.so 200
event=$PMU/$PID/$CLOCK
mkdir "$event"
step
assert_named "$event" alpha
cp "$omega" /usr/include/plugin.so
run_out
assert_named "$event" omega

echo "a library written over while no helper holds it or its symbols"
cp "$alpha" plugin.so
paused env LD_PRELOAD="$SCRATCH/plugin.so" profiled stop library ./plugin.so 200 stop
event=$PMU/$PID/$CLOCK
others=$(pgrep -x pmufs-helper)
mkdir "$event"
step
for helper in $(pgrep -x pmufs-helper | grep -vxF "$others"); do
    kill -KILL "$helper" || :
    wait_until ended "$helper"
done
cp "$omega" plugin.so
assert_named "$event" '.*' "$SCRATCH/plugin.so"
assert_eq "$(samples_in "$event" omega)" 0 "samples under the newer name"
rmdir "$event"

echo "the files of a process that has exited are let go"
mkdir volume
mount -t tmpfs volume volume
cp "$PROGRAMS/profiled" volume
mkdir "$PMU/system/$CLOCK"
volume/profiled split 200
wait_until umount volume 2>/dev/null
assert_named "$PMU/system/$CLOCK" heavy "$SCRATCH/volume/profiled"

echo "after more execs on one CPU than a stopped daemon could be told of, and one on another"
cp "$PROGRAMS/profiled" late
cpu=$(first_cpu)
other=$(field /proc/$$/status Cpus_allowed_list | sed 's/.*[-,]//')
cat >script <<END
seq 500 | xargs -n 1 true
exec taskset -c $other profiled exec taskset -c $cpu ./late stop split 200 stop
END
paused taskset -c "$cpu" profiled stop exec sh script
event=$PMU/$PID/$CLOCK
mkdir "$event"
kill -STOP "$DAEMON"
step
kill -CONT "$DAEMON"
helper_holds() {
    pgrep -x pmufs-helper | xargs -I PID find /proc/PID/fd -lname "$1" 2>/dev/null | grep -q .
}
wait_until helper_holds "$SCRATCH/late"
step
assert_named "$event" heavy "$SCRATCH/late"
