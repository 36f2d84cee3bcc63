#!/bin/sh
# Refusals and notes from a real PMU driver, and a snapshot that foretells them.
. "$TESTS/lib.sh"

daemon_start
workload_start
cd "$PMU/$PID"

assert_field "$PMU/host" core_pmus armv8_pmuv3
refute_grep '^cause:' "$PMU/host"

assert_errno EOPNOTSUPP mkdir branches
assert_field branches/error cause generic-unmapped
assert_field branches/error certainty confirmed

# Six general counters and one for cycles. The part that is said to fit must also run.
large=instructions+r1+r2+r3+r4+r5+r6+r7+cycles+page-faults
assert_errno EINVAL mkdir $large
assert_field $large/error cause group-too-large
fitting=$(sed -n 's/.*This part fits: //p' $large/error)
assert_eq "$fitting" instructions+r1+r2+r3+r4+r5+cycles+page-faults
mkdir "$fitting"
tell "$PID" loop 100000
assert_between "$(cat "$fitting/instructions/count")" 200000 2000000
refute_grep '^cause:' "$fitting/error"

mkdir r9
tell "$PID" loop 20000000
assert_cause r9 multiplexed
rmdir r9 "$fitting"

mkdir r1e
tell "$PID" loop 100000
assert_cause r1e arm-chain
assert_cause r1e starved

# The kernel lowers this limit by itself, so it is read at each refusal.
echo 500 >/proc/sys/kernel/perf_event_max_sample_rate
assert_errno EINVAL mkdir cycles:freq=999
assert_grep 'This opens here: cycles:freq=500$' cycles:freq=999/error

cd "$SCRATCH"
pmufs snapshot facts
assert_grep 'armv8_pmuv3 PMU driver, 7 counters' facts/dmesg
refute pmufs explain --root facts $large >out
assert_field out cause group-too-large
pmufs explain --root facts inst_retired >out
assert_field out config 0x8
