#!/bin/sh
# pmufs explain: the founding cases from recorded trees, this machine, and faulty arguments.
. "$TESTS/lib.sh"

# explain STATUS ARGUMENT...: leaves the output in `out` and the complaints in `err`
explain() {
    wanted=$1
    shift
    status=0
    pmufs explain "$@" >out 2>err || status=$?
    assert_eq $status "$wanted" "the status of explain $* ($(cat out err))"
}

[ "$(uname -m)" = x86_64 ] || skip "libpfm4 has Intel's tables on x86 only"
hosts=$TESTS/hosts

explain 1 --root "$hosts/ivy-bridge" mem_uops_retired
assert_eq "$(head -n 4 out)" "errno: 22 EINVAL
event: mem_uops_retired

cause: intel-bv98"
assert_field out config 0x81d0
assert_field out state refused
explain 1 MEM_UOPS_RETIRED.ALL_LOADS --errno=einval --root="$hosts/ivy-bridge"
assert_field out cause intel-bv98
cp -R "$hosts/ivy-bridge" newer
echo 4.1.0 >newer/proc/sys/kernel/osrelease
explain 0 --root newer mem_uops_retired:all_loads
assert_field out errno 0
assert_field out cause intel-ht-leak
explain 1 --root newer --errno 22 mem_uops_retired:all_loads
assert_field out cause unknown

explain 1 --root "$hosts/sandy-bridge" mem_trans_retired:latency_above_threshold:ldlat=30:period=1000
assert_field out errno "95 EOPNOTSUPP"
assert_field out cause snb-pebs-microcode
assert_field out config 0x1cd
assert_field out config1 0x1e

explain 0 --root "$hosts/sandy-bridge" uops_retired:stall_cycles+uops_retired:total_cycles
assert_field out config "0x18001c2
0xa8001c2"

explain 1 --root "$hosts/westmere-ex" --target system uncore_imc_0/event=0xff,umask=0x00/
assert_field out cause unknown-pmu
assert_grep 'uncore_mbox_0.*bbox_cmds_read' out
explain 0 --root "$hosts/westmere-ex" --target system uncore_mbox_0/event=bbox_cmds_read/
assert_field out config1 0x5000
assert_field out directory uncore_mbox_0::event=bbox_cmds_read
explain 1 --root "$hosts/westmere-ex" --target pid uncore_mbox_0::bbox_cmds_read
assert_field out cause needs-cpu-target

explain 0 --root "$hosts/sapphire-rapids" TOPDOWN:BAD_SPEC_SLOTS
assert_field out config 0x4a4

# A recorded tree asks no kernel, and may lack every file.
mkdir -p empty/proc
assert deny-perf 1 pmufs explain --root empty page-faults >out
assert_field out errno 0

# An event whose name starts as a core PMU's does is not blamed on the PMU.
explain 1 cpu-clock::u
assert_grep '^fix: .*: cpu-clock:u$' out
refute_grep no-pmu out

# Two files typed in a Windows editor are enough for a native name.
mkdir -p typed/proc/sys/kernel
printf '\357\273\277vendor_id: GenuineIntel\r\ncpu family: 6\r\nmodel: 58\r\n' >typed/proc/cpuinfo
explain 1 --root typed --errno EINVAL mem_uops_retired
assert_field out cause "unknown
default-umask"
assert_grep '^evidence: .*osrelease is missing' out
printf '\357\273\2773.16.0\r\n' >typed/proc/sys/kernel/osrelease
explain 1 --root typed mem_uops_retired
assert_field out cause "intel-bv98
default-umask"

explain 0 page-faults
assert_field out errno 0
assert_field out type 1
explain 0 --target system page-faults
explain 1 page-fautls
assert_field out cause unknown-event
explain 1 "$(printf 'x\ncause: forged')"
assert_eq "$(grep -c '^cause: ' out)" 1

explain 0 --help
assert_grep '^usage: pmufs explain' out

# faulty REGEX ARGUMENT...: one line on standard error, and nothing else
faulty() {
    regex=$1
    shift
    explain 2 "$@"
    assert_grep "^pmufs explain: .*$regex" err
    assert_eq "$(cat out err | wc -l)" 1 "the number of lines"
}
faulty 'no event'
faulty "'cs' is too many" cycles cs
faulty 'unknown option --tagret' --tagret pid cs
faulty 'unknown option -x' -xy cs
faulty '--root needs a value' cs --root
faulty "pid or system, not '1234'" --target 1234 cs
faulty "'EWRONG' is not an errno" --root empty --errno EWRONG cs
faulty "'0' is not an errno" --root empty --errno 0 cs
faulty '--errno needs --root' --errno EINVAL cs
faulty "'nowhere': No such file" --root nowhere cs
faulty "'.' has neither proc nor sys" --root . cs
faulty "'out': Not a directory" --root out cs
assert_errno ENOSPC sh -c 'pmufs explain cs >/dev/full'

explain 0 cs+context-switches
assert_grep '^cause: same-encoding' out
