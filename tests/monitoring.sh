# shellcheck shell=sh disable=SC2034 # the cases use the variables
# lib.sh, and what the targets-*, groups-*, bulk-* and examples-* cases share.
. "$TESTS/lib.sh"

# What `tell TASK getppid N` counts on. A breakpoint on a CPU or cgroup would take one of the four
# slots that the whole host shares.
CALLS=syscalls:sys_enter_getppid
mount_tracefs

# column FILE N: that column of its rows, on one line
column() {
    rows "$1" | cut -f "$2" | xargs
}

# cell FILE EVENT N: that column of the event's row
cell() {
    _table=$(cat "$1") || fail "cannot read $1"
    echo "$_table" | awk -F "$TAB" -v event="$2" -v n="$3" '$2 == event { print $n }'
}

# metric FILE FAMILY EVENT
metric() {
    grep "^$2{" "$1" | grep -F "event=\"$3\"" | sed 's/.* //'
}

# subdirectories DIRECTORY: on one line
subdirectories() {
    (cd "$1" && for _name in */; do [ "$_name" = '*/' ] || echo "${_name%/}"; done) | xargs
}

# workload_start_in CGROUP_DIRECTORY
workload_start_in() {
    workload_start
    echo "$PID" >"$1/cgroup.procs"
}

# perf_descriptors: how many events the daemon holds. Unlike a read, this does not wake it.
perf_descriptors() {
    # shellcheck disable=SC2010 # the names are numbers
    ls -l "/proc/$DAEMON/fd" 2>/dev/null | grep -c perf_event || :
}

# two_cpus: sets CPU_A and CPU_B
two_cpus() {
    # shellcheck disable=SC2046 # one word a CPU
    set -- $(python3 -c 'import os; print(*sorted(os.sched_getaffinity(0)))')
    [ $# -ge 2 ] || skip "this needs two CPUs"
    CPU_A=$1 CPU_B=$2
}

# tracepoint_id SYSCALL
tracepoint_id() {
    cat "/sys/kernel/tracing/events/syscalls/sys_enter_$1/id"
}

# For counts over a whole CPU: a system call that nothing else makes, and cases take turns with.
RARE=sched_rr_get_interval
reserve_rare_calls() {
    exec 8</sys/kernel
    flock 8
}

# rare_calls CPU N
rare_calls() {
    taskset -c "$1" python3 -c "import os; [os.$RARE(0) for _ in range($2)]"
}

# pmu_make NAME [FILE=CONTENT...]: a constructed sysfs PMU, in this mount namespace only. It has the
# type of tracepoints, so its events are real and count exactly.
pmu_make() {
    _devices=/sys/bus/event_source/devices
    if [ ! -d "$SCRATCH/devices" ]; then
        mkdir "$SCRATCH/devices"
        ln -s "$(realpath $_devices/tracepoint)" "$(realpath $_devices/software)" "$SCRATCH/devices"
        mount --bind "$SCRATCH/devices" $_devices
    fi
    _pmu=$_devices/$1
    shift
    mkdir "$_pmu" "$_pmu/events" "$_pmu/format"
    for _file in "type=$(cat $_devices/tracepoint/type)" format/event=config:0-63 "$@"; do
        echo "${_file#*=}" >"$_pmu/${_file%%=*}"
    done
}

# cgroups_ready: guest only. Until a controller has been enabled at the top, as systemd does at boot,
# its kernel gives new cgroups no perf_event state.
cgroups_ready() {
    echo +pids >/sys/fs/cgroup/cgroup.subtree_control
}

# cpu_set N 0|1: guest only
cpu_set() {
    echo "$2" >"/sys/devices/system/cpu/cpu$1/online"
}
