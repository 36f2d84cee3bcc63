#!/bin/sh
# Without libpfm4 a native name says what to install, other names work, and no restart is needed.
. "$TESTS/lib.sh"

library=$(realpath "$(ldd "$PROGRAMS/libpfm-agreement" | awk '$1 == "libpfm.so.4" { print $3 }')")
mount --bind /dev/null "$library"
daemon_start
workload_start
event=$PMU/$PID/mem_uops_retird

mkdir "$PMU/$PID/page-faults" "$PMU/$PID/$WATCH"
assert_errno ELIBACC mkdir "$event"
assert_field "$event/error" cause no-libpfm
rmdir "$event"
umount "$library"
assert_errno EINVAL mkdir "$event"
assert_cause "$event" unknown-event
