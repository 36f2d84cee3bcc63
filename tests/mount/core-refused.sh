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
for name in "$PID" 0 -1 99999999999999999999 "0$$" "$$x"; do
    assert_errno ENOENT mkdir "$PMU/$name/page-faults"
done
