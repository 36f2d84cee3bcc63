#!/bin/sh
# Tracepoints count exactly, and tracefs is found whenever it is mounted.
. "$TESTS/lib.sh"

mount_tracefs
[ -d /sys/kernel/tracing/events/syscalls ] || skip "this kernel has no system call tracepoints"
daemon_start
workload_start
target=$PMU/$PID
names='syscalls:sys_enter_getppid SYSCALLS:SYS_EXIT_GETPPID syscalls:sys_enter_getppid:u'
for name in $names sched:sched_switch+cs; do
    mkdir "$target/$name"
done
tell "$PID" getppid 1234 sleep 1 sleep 1
for name in $names; do
    assert_file "$target/$name/count" 1234
done
control "$target" stop
switches=$(cat "$target/sched:sched_switch+cs/cs/count")
assert_between "$switches" 2 1e6 "context switches"
assert_file "$target/sched:sched_switch+cs/sched:sched_switch/count" "$switches"

assert_errno EINVAL mkdir "$target/sched:sched_swtich"
assert_grep '^fix: did you mean sched:sched_switch' "$target/sched:sched_swtich/error"
refute_grep 'libpfm\.so' "/proc/$DAEMON/maps"

# Hide both places where tracefs can be, in this mount namespace.
mount -t tmpfs none /sys/kernel
assert_errno EINVAL mkdir "$target/sched:sched_wakeup"
assert_cause "$target/sched:sched_wakeup" no-tracefs
umount /sys/kernel
rmdir "$target/sched:sched_wakeup"
mkdir "$target/sched:sched_wakeup"
