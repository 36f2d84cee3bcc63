#!/bin/sh
# The founding reports through a mount. Bind mounts and a preloaded library stand in for the CPU
# and its kernel.
. "$TESTS/lib.sh"

[ "$(uname -m)" = x86_64 ] || skip "libpfm4 has Intel's tables on x86 only"
cp -R "$TESTS/hosts/ivy-bridge" tree
mount --bind tree/proc/cpuinfo /proc/cpuinfo
mount --bind tree/proc/sys/kernel/osrelease /proc/sys/kernel/osrelease
mount --bind tree/sys/bus/event_source/devices /sys/bus/event_source/devices
WRAPPER="env LIBPFM_FORCE_PMU=ivb LD_PRELOAD=$PROGRAMS/libivy-bridge-kernel.so"
daemon_start
workload_start
cd "$PMU/$PID"

assert_errno EINVAL mkdir mem_uops_retired
assert_field mem_uops_retired/error errno "22 EINVAL"
assert_field mem_uops_retired/error cause "intel-bv98
default-umask"
assert_grep '^evidence: GenuineIntel family 6 model 58.*Linux 3\.16.*event 0xd0' mem_uops_retired/error
assert_grep '^fix: Boot Linux 4\.1 or later' mem_uops_retired/error
assert_field mem_uops_retired/info config 0x81d0
assert_errno EINVAL cat mem_uops_retired/count
assert_cause "$PMU" intel-bv98
assert_grep '^cause: intel-bv98$' "$PMU/host"

mkdir l2_lines_out:demand_clean
refute_grep '^cause:' l2_lines_out:demand_clean/error
mkdir l2_lines_out
assert_field l2_lines_out/info config 0x1f2
assert_cause l2_lines_out same-encoding

# Two masks with one code keep their own names, counts and samples.
stall=uops_retired:stall_cycles:period=1
total=uops_retired:total_cycles:period=1
mkdir $stall $total
tell "$PID" touch 100
control . stop
assert_field $stall/info config 0x18001c2
assert_field $total/info config 0xa8001c2
assert_between "$(cat $stall/count)" 100 200
assert_eq "$(rows $stall/samples | wc -l)" "$(cat $stall/count)"
assert_file $total/count 0
assert_eq "$(rows $total/samples)" ""
refute_grep same-encoding $total/error

# The same refusal on Linux 4.1 is not the erratum's.
cd "$SCRATCH"
daemon_stop
echo 4.1.0 >tree/proc/sys/kernel/osrelease
daemon_start
assert_errno EINVAL mkdir "$PMU/$PID/mem_uops_retired:all_loads"
assert_field "$PMU/error" cause unknown
