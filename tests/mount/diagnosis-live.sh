#!/bin/sh
# Causes that this machine's kernel can be made to give, and that the names in the fixes open.
. "$TESTS/lib.sh"

# refused ERRNO EVENT CAUSE: the first cause, confirmed; a name that it offers opens
refused() {
    assert_errno "$1" mkdir "$PMU/$PID/$2"
    error=$PMU/$PID/$2/error
    assert_eq "$(field "$error" cause | head -n 1)" "$3" "the cause for $2"
    assert_eq "$(field "$error" certainty | head -n 1)" confirmed "the certainty for $2"
    offered=$(sed -n 's/^fix: .*This opens here: //p' "$error")
    [ -z "$offered" ] || mkdir "$PMU/$PID/$offered"
}

daemon_start
workload_start

limit=$(cat /proc/sys/kernel/perf_event_max_sample_rate)
refused EINVAL "cpu-clock:freq=$((limit + 1)):stack" sample-rate
assert_eq "$offered" "cpu-clock:stack:freq=$limit"
assert_grep "perf_event_max_sample_rate is $limit" "$error"
rmdir "$PMU/$PID/$offered"

if [ -d /sys/bus/event_source/devices/msr ]; then
    refused EINVAL msr::tsc:period=1000 unsupported-modifier
    assert_eq "$offered" msr::tsc
    assert_errno EINVAL mkdir "$PMU/$PID/msr::event=99"
    assert_field "$PMU/error" cause unknown-event
fi
if [ "$(uname -m)" = x86_64 ]; then
    refused EINVAL mem:0x1000:r breakpoint-invalid
    refused EINVAL mem:0x1000:x:len=4 breakpoint-invalid
    refused EINVAL mem:0x1002:w:len=4 breakpoint-invalid
fi

slot=0
while mkdir "$PMU/$PID/$WATCH:tag=t$slot" 2>/dev/null; do
    slot=$((slot + 1))
    assert test $slot -le 64
done
refused ENOSPC "$WATCH" breakpoint-slots

if [ "$(field "$PMU/host" core_pmus)" = none ]; then
    refused EOPNOTSUPP cycles no-pmu
    assert_field "$error" errno "2 ENOENT"
    assert_grep '^cause: no-pmu$' "$PMU/host"
    refused EINVAL "cycles:freq=$((limit + 1))" sample-rate
    assert_cause "${error%/error}" no-pmu
fi
assert_field "$PMU/host" kernel "$(uname -r)"
assert_field "$PMU/host" perf_event_paranoid "$(cat /proc/sys/kernel/perf_event_paranoid)"
assert_field "$PMU/host" may_count_kernel_mode yes

# A parent that never waits leaves a zombie.
sh -c 'sleep 600 & echo $! >zombie; exec sleep 600' &
wait_until prints sleep cat "/proc/$!/comm"
kill "$(cat zombie)"
wait_until ended "$(cat zombie)"
refute mkdir "$PMU/$(cat zombie)/page-faults"
assert_cause "$PMU" target-exited
assert_grep 'is a zombie' "$PMU/error"
daemon_stop

# With no tracefs.
for directory in /sys/kernel/tracing /sys/kernel/debug; do
    [ ! -d $directory ] || mount -t tmpfs none $directory
done
daemon_start
assert_errno EINVAL mkdir "$PMU/$PID/sched:sched_switch"
assert_cause "$PMU/$PID/sched:sched_switch" no-tracefs
daemon_stop

# Docker's filter answers EPERM, and Podman's ENOSYS.
for errno in 1 38; do
    WRAPPER="deny-perf $errno"
    daemon_start
    refute mkdir "$PMU/$PID/page-faults"
    assert_field "$PMU/error" cause seccomp
    assert_grep "^errno: $errno " "$PMU/error"
    assert_grep '^cause: seccomp$' "$PMU/host"
    daemon_stop
done
