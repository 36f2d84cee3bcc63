#!/bin/sh
# pmufs snapshot: what it holds, what it leaves out, and that it explains as this machine does.
. "$TESTS/lib.sh"

devices=sys/bus/event_source/devices

pmufs snapshot new/facts
assert cmp /proc/sys/kernel/osrelease new/facts/proc/sys/kernel/osrelease
assert cmp /proc/sys/kernel/perf_event_paranoid new/facts/proc/sys/kernel/perf_event_paranoid
assert cmp /sys/devices/system/cpu/online new/facts/sys/devices/system/cpu/online
assert_eq "$(ls new/facts/$devices)" "$(ls /$devices)"
assert test -f new/facts/libpfm-pmus
assert_eq "$(find new/facts ! -type f ! -type d)" ""
[ ! -e new/facts/dmesg ] || refute_grep '[Cc]ommand line' new/facts/dmesg

# answer ARGUMENT...: the lines that a prediction must share with the kernel's answer
answer() {
    pmufs explain "$@" | grep -E '^(errno|event|cause|type|config.?|precise|mode|unit):'
}
too_fast=$(($(cat /proc/sys/kernel/perf_event_max_sample_rate) + 1))
for event in page-faults cycles msr::tsc msr::tsc:period=9 cpu-clock:freq=$too_fast @os \
    "$WATCH" no-such-event; do
    assert_eq "$(answer --root new/facts "$event")" "$(answer "$event")" "$event"
done

# Another machine's files survive the trip, and its serial number does not.
tree=$TESTS/hosts/sapphire-rapids
{
    cat "$tree/proc/cpuinfo"
    printf 'Serial\t\t: 10000000c0ffee42\n'
} >cpuinfo
mount --bind cpuinfo /proc/cpuinfo
mount --bind "$tree/$devices" /$devices
unshare --uts sh -c 'echo secret-host >/proc/sys/kernel/hostname && pmufs snapshot other'
assert diff -r "$tree/$devices" other/$devices
assert diff -B "$tree/proc/cpuinfo" other/proc/cpuinfo
refute grep -rqE 'c0ffee42|secret-host' other

if [ "$(uname -m)" = x86_64 ]; then
    LIBPFM_FORCE_PMU=spr pmufs snapshot forced
    assert_file forced/libpfm-pmus spr
    pmufs explain --root forced topdown:bad_spec_slots >out
    assert_field out config 0x4a4
fi

# An ordinary user gets the rest where the log is closed to them.
as-user 1000 pmufs snapshot mine 2>err
assert test -s mine/proc/cpuinfo
[ -e mine/dmesg ] || assert_grep 'kernel log is left out' err

mkdir empty
assert pmufs snapshot empty/
refute pmufs snapshot other 2>err
assert_grep 'other: it is not empty' err
assert_errno ENOTDIR pmufs snapshot cpuinfo
assert_errno EACCES as-user 1000 pmufs snapshot new/denied
mkdir small
mount -t tmpfs -o size=8k small small
assert_errno ENOSPC pmufs snapshot small
refute pmufs snapshot 2>err
assert_grep 'name one directory' err
assert_eq "$(pmufs snapshot --help | head -n 1)" "usage: pmufs snapshot DIR"
