#!/bin/sh
# cpu/N counts and samples what runs on that CPU, and system is the sum over all of them.
. "$TESTS/monitoring.sh"
two_cpus
reserve_rare_calls
event=syscalls:sys_enter_$RARE

daemon_start
assert_eq "$(subdirectories "$PMU/cpu")" '' "CPUs listed before mkdir"
for target in "cpu/$CPU_A" "cpu/$CPU_B" system; do
    mkdir "$PMU/$target/$event" "$PMU/$target/$event:period=1"
done
assert_eq "$(subdirectories "$PMU/cpu")" "$CPU_A $CPU_B" "CPUs listed"
rare_calls "$CPU_A" 100
rare_calls "$CPU_B" 23
for file in "$event/count" "$event/scaled" "$event:period=1/scaled"; do
    assert_file "$PMU/cpu/$CPU_A/$file" 100
    assert_file "$PMU/cpu/$CPU_B/$file" 23
    assert_file "$PMU/system/$file" 123
done
assert_eq "$(rows "$PMU/system/$event:period=1/samples" | cut -f 4 | uniq -c | xargs)" \
    "100 $CPU_A 23 $CPU_B"
assert_eq "$(rows "$PMU/cpu/$CPU_B/$event:period=1/samples" | cut -f 4 | uniq -c | xargs)" \
    "23 $CPU_B"
assert_eq "$(rows "$PMU/system/$event/parts" | awk '$3 { print $1, $3 }' | xargs)" \
    "cpu/$CPU_A 100 cpu/$CPU_B 23"
assert_eq "$(rows "$PMU/system/$event/parts" | wc -l)" "$(getconf _NPROCESSORS_ONLN)" parts

control "$PMU/system" stop
rare_calls "$CPU_A" 1000
control "$PMU/system" start
rare_calls "$CPU_B" 4
assert_eq "$(column "$PMU/system/stat" 3,4)" '127 127 127 127'
assert_field "$PMU/system/$event:period=1/info" samples 127
refute_grep cpu-offline "$PMU/system/$event/error"

# A CPU's clock runs for as long as it is enabled, busy or not.
mkdir "$PMU/system/cpu-clock"
sleep 1
cat "$PMU/system/stat" >stat
assert_near "$(cell stat cpu-clock 3)" "$(cell stat cpu-clock 5)" 5 "cpu-clock against enabled_ns"
assert_eq "$(cell stat cpu-clock 6)" "$(cell stat cpu-clock 5)" running_ns

for missing in 65535 01 -1 x 0~1; do
    assert_errno ENOENT mkdir "$PMU/cpu/$missing/cpu-clock"
done
assert_errno EINVAL mkdir "$PMU/system/cs:onexec"
assert_cause "$PMU/system/cs:onexec" unsupported-modifier
rmdir "$PMU/cpu/$CPU_A" "$PMU/system"
assert_eq "$(subdirectories "$PMU/cpu") $(subdirectories "$PMU/system")" "$CPU_B " "what is left"
