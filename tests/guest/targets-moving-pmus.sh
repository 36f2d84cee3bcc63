#!/bin/sh
# Hotplug changes which CPUs a PMU lists: a socket or a core type that comes online is counted from
# then on, and a unit that moves to another CPU is counted once. The PMUs are constructed, and count
# a system call on the CPU that they are opened on; the hotplug is real.
# cpus: 3
# icount: off
# deadline: 300
. "$TESTS/monitoring.sh"

# list PMU/FILE CPUS
list() {
    echo "$2" >"/sys/bus/event_source/devices/$1"
}

alias=event=$(tracepoint_id getppid)
pmu_make uncore_box "events/reads=$alias" cpumask=0
pmu_make cpu_core "events/work=$alias" cpus=0
pmu_make cpu_atom "events/work=$alias" cpus=
cpu_set 1 0
cpu_set 2 0
daemon_start
workload_start
unit=$PMU/system/uncore_box::reads
work=$PMU/system/work
mkdir "$unit" "$work"
assert_eq "$(column "$work/parts" 1)" cpu/0/cpu_core

list uncore_box/cpumask 0,1
list cpu_atom/cpus 1-2
cpu_set 1 1
cpu_set 2 1
wait_until prints 'cpu/0/cpu_core cpu/1/cpu_atom cpu/2/cpu_atom' column "$work/parts" 1
wait_until prints 'cpu/0/uncore_box cpu/1/uncore_box' column "$unit/parts" 1
tell "$PID" pin 0 getppid 100 pin 1 getppid 20 pin 2 getppid 3
assert_file "$work/count" 123
assert_file "$unit/count" 120

list uncore_box/cpumask 0,2
cpu_set 1 0
wait_until prints 'cpu/0/uncore_box cpu/2/uncore_box' column "$unit/parts" 1
cpu_set 1 1
wait_until prints 'counting counting counting' column "$work/parts" 7
tell "$PID" pin 1 getppid 50000 pin 2 getppid 4000
assert_eq "$(column "$unit/parts" 3,7)" '100 counting 4020 counting'
assert_file "$work/count" 54123
