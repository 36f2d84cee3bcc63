#!/bin/sh
# An uncore unit is opened once for each CPU of its cpumask, and a kind of unit is their sum.
# The units are constructed: each counts a system call on the CPU that it is opened on.
. "$TESTS/monitoring.sh"
two_cpus
reserve_rare_calls
alias=events/reads=event=$(tracepoint_id $RARE)
pmu_make uncore_box_0 "$alias" "cpumask=$CPU_A"
pmu_make uncore_box_1 "$alias" "cpumask=$CPU_A,$CPU_B"
pmu_make uncore_imc "$alias" "cpumask=$CPU_B" events/reads.scale=6.103515625e-5 events/reads.unit=MiB
# The kernel empties the cpumask of a unit whose CPUs are all offline.
pmu_make uncore_dark "$alias" cpumask=
pmu_make uncore_half_0 "$alias" cpumask=
pmu_make uncore_half_1 "$alias" "cpumask=$CPU_B"

daemon_start
cd "$PMU/system"
mkdir uncore_box_0::reads uncore_box_1::reads uncore_box::reads uncore_imc::reads uncore_half::reads
mkdir "$PMU/cpu/$CPU_B/uncore_box::reads"
rare_calls "$CPU_A" 100
rare_calls "$CPU_B" 2048
assert_file uncore_box_0::reads/count 100
assert_file uncore_box_1::reads/count 2148
assert_file uncore_box::reads/count 2248
assert_file uncore_box::reads/scaled 2248
assert_eq "$(column uncore_box::reads/parts 1,3)" \
    "cpu/$CPU_A/uncore_box_0 100 cpu/$CPU_A/uncore_box_1 100 cpu/$CPU_B/uncore_box_1 2048"
assert_file "$PMU/cpu/$CPU_B/uncore_box::reads/count" 2048
assert_file uncore_half::reads/count 2048

assert_file uncore_imc::reads/count 2048
assert_file uncore_imc::reads/scaled 0.125
assert_eq "$(jq -c '.[] | select(.unit) | [.count, .scaled, .unit]' stat.json)" '[2048,0.125,"MiB"]'
assert_grep '^pmufs_events_total.*uncore_imc.*unit="MiB".* 0.125$' metrics.prom
assert_grep ' 0.125 MiB .*uncore_imc' summary

refute mkdir uncore_dark::reads
assert_cause uncore_dark::reads cpu-offline
# The unit is not opened here too, which would count its socket twice in a sum over cpu/*.
assert_errno ENODEV mkdir "$PMU/cpu/$CPU_B/uncore_box_0::reads"
assert_grep "cpu/$CPU_A" "$PMU/cpu/$CPU_B/uncore_box_0::reads/error"
refute_grep cpu-offline "$PMU/cpu/$CPU_B/uncore_box_0::reads/error"
cgroup_make a
for target in "$PMU/$$" "$CGROUP_TARGET"; do
    assert_errno EINVAL mkdir "$target/uncore_box::reads"
    assert_cause "$target/uncore_box::reads" needs-cpu-target
done
