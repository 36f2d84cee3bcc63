#!/bin/sh
# A child cgroup gets a leading _ when its name is that of a target's file or of an event, or starts
# with _. Listings show the way to cgroups that have events, and no others.
. "$TESTS/monitoring.sh"

daemon_start
cgroup_make top
cd "$CGROUP"
mkdir plain unused stat control page-faults CS @os _x __y count
assert_eq "$(subdirectories "$PMU/cgroup")" '' "cgroups listed before mkdir"
workload_start
calls=0
for pair in plain:plain stat:_stat control:_control page-faults:_page-faults CS:_CS @os:_@os \
    _x:__x __y:___y count:count; do
    calls=$((calls + 1))
    target=$CGROUP_TARGET/${pair#*:}
    mkdir "$target/$CALLS"
    echo "$PID" >"${pair%:*}/cgroup.procs"
    tell "$PID" getppid $calls
    assert_eq "$(column "$target/stat" 1,3)" "${target#"$PMU/"} $calls"
done
assert_eq "$(subdirectories "$CGROUP_TARGET")" '_@os _CS ___y __x _control _page-faults _stat count plain'
assert_eq "$(subdirectories "$CGROUP_TARGET/..")" top

# Each cgroup has one name, and the cgroup's own files are not targets.
for name in _plain _unused _x x _ _. _.. cgroup.procs page-faults; do
    refute test -e "$CGROUP_TARGET/$name"
done
mkdir rdb
for pair in rdb:_rdb _plain:plain; do
    assert_errno ENOENT mkdir "$CGROUP_TARGET/${pair%:*}/cs"
    assert_grep "^fix: write cgroup/.*top/${pair#*:}\$" "$PMU/error"
done
assert_errno ENOENT mkdir "$CGROUP_TARGET/_x/cs"
assert_grep '^fix: .*with one more' "$PMU/error"
assert_errno EINVAL mkdir "$CGROUP_TARGET/no-such-event"
assert_cause "$CGROUP_TARGET/no-such-event" unknown-event
assert_cause "$PMU" unknown-event
rmdir "$CGROUP_TARGET/no-such-event"
assert test -f "$CGROUP_TARGET/stat"
mkdir "$CGROUP_TARGET/page-faults"
assert_field "$CGROUP_TARGET/page-faults/info" state counting

# A target's bulk files and rmdir cover its own events, not its children's.
assert_eq "$(column "$CGROUP_TARGET/stat" 2)" page-faults
rmdir "$CGROUP_TARGET"
assert_file "$CGROUP_TARGET/plain/$CALLS/count" 1

assert_errno ENOENT mkdir "$CGROUP_TARGET/missing/page-faults"
assert_grep 'top/missing' "$PMU/error"
mkdir "$PMU/cgroup/$CALLS"
tell "$PID" getppid 1000
assert_between "$(cat "$PMU/cgroup/$CALLS/count")" 1000 1000000000 "the root cgroup's count"
rm -r "$CGROUP_TARGET"
assert_eq "$(subdirectories "$PMU/cgroup")" "$CALLS" "what rm -r leaves"
