#!/bin/sh
# Groups on a real PMU driver: IPC against its known value, a group that cannot fit, and one that
# opens and never runs.
# icount: 1
. "$TESTS/monitoring.sh"

# copies N: a group of N events that each take a general counter
copies() {
    echo r8 r08 r008 r0008 r00008 r000008 r0000008 r00000008 | cut -d ' ' -f "1-$1" | tr ' ' +
}

daemon_start
workload_start
target=$PMU/$PID
mkdir "$target/cycles:u+instructions:u" "$target/@ipc:u"
tell "$PID" loop 20000000
for group in "$target"/*/; do
    assert_file "$group/ratios" 'ipc 0.50'
    assert_near "$(cat "$group/instructions:u/count")" 40000000 0.1 instructions
    assert_near "$(cat "$group/cycles:u/count")" 80000000 0.1 cycles
done
assert_grep '^ +0\.50 +ipc$' "$target/summary"

# Members share their time, so the ratio holds under multiplexing.
for tag in $(seq 8); do
    mkdir "$target/instructions:u:tag=t$tag"
done
control "$target" reset
tell "$PID" loop 100000000
assert_cause "$target/@ipc:u" multiplexed
assert_file "$target/@ipc:u/ratios" 'ipc 0.50'
assert_near "$(cat "$target/@ipc:u/instructions:u/scaled")" 200000000 1 "scaled instructions"
rmdir "$target"

for place in "$target" "$PMU/system"; do
    for name in "$(copies 8)" "$(copies 8):stopped"; do
        assert_errno EINVAL mkdir "$place/$name"
        assert_cause "$place/$name" group-too-large
        assert_grep "fits: $(copies 6 | sed 's/+/[+]/g')( |\$)" "$place/$name/error"
        assert_errno EINVAL cat "$place/$name/count"
    done
    mkdir "$place/$(copies 6)"
    rmdir "$place"
done
assert_errno EINVAL mkdir "$target/$(copies 7):onexec"
assert_cause "$target/$(copies 7):onexec" group-too-large
rmdir "$target"

# A pinned event leaves five counters for a group of six.
group=$target/$(copies 6)
mkdir "$PMU/system/instructions:pinned" "$group"
tell "$PID" loop 10000000
assert_eq "$(column "$group/stat" 3,4,6,7 | cut -d ' ' -f 1-4)" '- - 0 starved'
assert_cause "$group" starved
for file in count scaled ratios r08/count; do
    assert_errno ENODATA cat "$group/$file"
done
assert_grep '"count":null,"scaled":null,.*"state":"starved".*\["starved"' "$target/stat.json"
refute_grep '^pmufs_events_total' "$target/metrics.prom"
assert_eq "$(metric "$target/metrics.prom" pmufs_event_up "$(copies 6)/r8")" 0
rmdir "$PMU/system"
tell "$PID" loop 10000000
assert_field "$group/r8/info" state counting
assert_near "$(cat "$group/r8/scaled")" 40000000 2 "scaled, once the group has run"
