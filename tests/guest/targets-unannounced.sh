#!/bin/sh
# CPUs are counted again after outages that the daemon was not told of: when its announcements
# overflowed, and after a suspend. This machine cannot suspend, so that is staged with the clocks.
# cpus: 2
# icount: off
# deadline: 300
. "$TESTS/monitoring.sh"

outages() {
    sed -n 's/.*offline now: 0; outages so far: \([0-9]*\).*/\1/p' "$CGROUP_TARGET/$CALLS/error"
}

WRAPPER="env LD_PRELOAD=$PROGRAMS/libslept-clock.so" daemon_start
cgroups_ready
cgroup_make service
workload_start_in "$CGROUP"
mkdir "$CGROUP_TARGET/$CALLS"
tell "$PID" pin 1 getppid 100

kill -STOP "$DAEMON"
for _ in $(seq 1000); do
    echo change >/sys/class/mem/null/uevent
done
cpu_set 1 0
cpu_set 1 1
kill -CONT "$DAEMON"
wait_until prints 2 outages
tell "$PID" pin 1 getppid 20
assert_file "$CGROUP_TARGET/$CALLS/count" 120

# Setting the clock is no suspend.
date -s 2030-01-01 >/dev/null
sleep 1
assert_eq "$(outages)" 2 outages
touch /tmp/slept
date -s 2030-01-02 >/dev/null
wait_until prints 4 outages
tell "$PID" getppid 3
assert_file "$CGROUP_TARGET/$CALLS/count" 123
