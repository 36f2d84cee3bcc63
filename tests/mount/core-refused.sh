#!/bin/sh
# A refused event keeps its directory, explains itself, and never reads as a number.
. "$TESTS/lib.sh"

daemon_start
workload_start
target=$PMU/$PID
mkdir "$target/$WATCH"

# refused NAME ERRNO CAUSE
refused() {
    assert_errno "$2" mkdir "$target/$1"
    assert_field "$target/$1/info" state refused
    assert_cause "$target/$1" "$3"
    assert_field "$target/$1/error" event "$1"
    for key in errno certainty why fix; do
        assert_grep "^$key: ." "$target/$1/error"
    done
    for file in count scaled samples; do
        assert_errno "$2" cat "$target/$1/$file"
    done
    assert_cause "$PMU" "$3"
    assert grep -qF "$PID/$1" "$PMU/error"
    assert_errno EEXIST mkdir "$target/$1"
    rmdir "$target/$1"
    refute test -e "$target/$1"
}

refused no-such-event EINVAL unknown-event
refused page-faults:H EINVAL unsupported-modifier
if perf stat -e cycles true 2>&1 | grep -q 'not supported'; then
    refused cycles EOPNOTSUPP no-pmu
fi

# mkdir -p takes the directory for success, so there the first read is what fails.
mkdir -p "$target/no-such-event" || :
assert_eq "$(head -n 1 "$target/no-such-event/error")" 'errno: 22 EINVAL'
tell "$PID" write 12
refute cat "$target"/*/count >counts
assert_file counts 12

# What is not a process is not a target.
workload_start
workload_end "$PID"
for name in "$PID" 0 -1 99999999999999999999 "0$$" "$$x" "$$ $$" thread/0 cpu/0-1; do
    assert_errno ENOENT mkdir "$PMU/$name/page-faults"
    assert_cause "$PMU" no-such-target
    assert_field "$PMU/error" path "$name"
done

# What a shell prompt looks for does not replace the latest refusal.
for name in .git HEAD .Trash-1000 libc.so.6 "$$/.git" "$$/HEAD" "$$/cpu_cycles" "$$/cpu_core::cycles"; do
    refute test -e "$PMU/$name"
done
assert_field "$PMU/error" path cpu/0-1

# perf's spelling ends at its first slash.
for pmu in cpu software; do
    assert_errno ENOENT mkdir "$PMU/$$/$pmu/config=2/"
    assert_grep "^fix: write $pmu::EVENT" "$PMU/error"
done

# A look at a refused event with a PMU's name does not replace the latest refusal.
assert_errno EINVAL mkdir "$PMU/$$/software"
assert_errno EPERM mkdir "$PMU/ "
assert test -e "$PMU/$$/software/error"
assert_field "$PMU/error" errno '1 EPERM'

# A number means the same as ps pads it, or as a CRLF file gives it.
workload_start
padded=$PMU/$(printf '  %d\r' "$PID")
mkdir "$padded/$WATCH"
tell "$PID" write 7
assert_file "$PMU/$PID/$WATCH/count" 7
assert_errno EEXIST mkdir "$PMU/$PID/$WATCH"
assert_errno EPERM mkdir "$PMU/$PID/$WATCH/faults"
assert_field "$PMU/error" path "$PID/$WATCH/faults"
rmdir "$PMU/$PID/$WATCH"
mkdir "$padded/$WATCH" "$PMU/CPU/0/cs"
assert_file "$PMU/$PID/$WATCH/count" 0
rmdir "$padded" "$PMU/cpu/0/cs"
refute test -e "$PMU/$PID/$WATCH"
