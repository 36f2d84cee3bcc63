#!/bin/sh
# PMUs in sysfs count for real. The uncore units are constructed: each is the msr PMU under another name.
. "$TESTS/lib.sh"

devices=/sys/bus/event_source/devices
[ -e $devices/msr/events/tsc ] || skip "this machine has no msr PMU"

# Ticks of the time stamp counter in a microsecond of the event's running time.
rate() {
    awk -v count="$(cat "$1/count")" -v time="$(field "$1/info" running_ns)" \
        'BEGIN { printf "%.3f", 1000 * count / time }'
}

daemon_start
workload_start
target=$PMU/$PID
names='msr::tsc MSR::TSC tsc msr::event=0x0 msr::event=tsc msr::config=0:uk'
for name in $names; do
    mkdir "$target/$name"
done
tell "$PID" spin 200
control "$target" stop
tsc_rate=$(rate "$target/msr::tsc")
assert_between "$tsc_rate" 200 10000 "MHz"
for name in $names; do
    assert_near "$(rate "$target/$name")" "$tsc_rate" 10 "$name"
done
assert_errno EINVAL mkdir "$target/msr::tsc:u"
assert_cause "$target/msr::tsc:u" unsupported-modifier
daemon_stop

cpu=$(sed 's/[-,].*//' /sys/devices/system/cpu/online)
for unit in uncore_box_0 uncore_box_1; do
    mkdir -p sysfs/$unit/events sysfs/$unit/format
    cat $devices/msr/type >sysfs/$unit/type
    echo "$cpu" >sysfs/$unit/cpumask
    echo config:0-7 >sysfs/$unit/format/event
    echo event=0 >sysfs/$unit/events/ticks
    echo 1e-6 >sysfs/$unit/events/ticks.scale
    echo Mticks >sysfs/$unit/events/ticks.unit
done
mount --bind sysfs $devices
daemon_start

assert_errno EINVAL mkdir "$target/uncore_box::ticks"
assert_cause "$target/uncore_box::ticks" needs-cpu-target
event=$PMU/system/uncore_box::ticks
mkdir "$event"
tell "$PID" sleep 200
control "$event" stop
assert_field "$event/info" unit Mticks
assert_eq "$(rows "$event/parts" | wc -l)" 2 "parts, one for each unit"
assert_file "$event/count" "$(rows "$event/parts" | awk '{ sum += $3 } END { printf "%.0f", sum }')"
assert_near "$(cat "$event/scaled")" "$(awk '{ printf "%.6f", $1 / 1e6 }' "$event/count")" 1 scaled
daemon_stop

# libpfm4's own uncore names find their unit and its CPUs in sysfs. Its event 0 is the TSC here.
mv sysfs/uncore_box_0 sysfs/uncore_cha_0
rm -r sysfs/uncore_box_1
mkdir -p physical/uncore_cha_0 physical/system
mount --bind /sys/devices/system physical/system
mount --rbind physical /sys/devices
export LIBPFM_FORCE_PMU=skx_unc_cha0
daemon_start
assert_errno EINVAL mkdir "$target/unc_c_clockticks"
assert_cause "$target/unc_c_clockticks" needs-cpu-target
event=$PMU/system/unc_c_clockticks
mkdir "$event"
tell "$PID" sleep 200
control "$event" stop
assert_near "$(rate "$event")" "$tsc_rate" 10 "a libpfm4 uncore event"
