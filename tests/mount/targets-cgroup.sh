#!/bin/sh
# A cgroup target counts and samples its tasks and those of its descendants, wherever the cgroup v2
# tree is mounted. Its times are those for which its tasks ran, so nothing is scaled up.
. "$TESTS/monitoring.sh"
two_cpus

check() {
    daemon_start
    workload_start
    outsider=$PID
    workload_start_in "$CGROUP/inner"
    inner=$PID
    workload_start_in "$CGROUP/other"
    for target in "$CGROUP_TARGET" "$CGROUP_TARGET/inner"; do
        mkdir "$target/$CALLS" "$target/$CALLS:period=1" "$target/task-clock"
    done
    mkdir "$PMU/$inner/task-clock"
    assert_eq "$(column "$CGROUP_TARGET/stat" 3,7)" '0 counting 0 counting 0 counting'

    tell "$outsider" getppid 5000 spin 100
    tell "$inner" pin "$CPU_A" getppid 100 spin 100 sleep 300 pin "$CPU_B" getppid 20 spin 100
    tell "$PID" getppid 3
    for file in "$CALLS/count" "$CALLS/scaled" "$CALLS:period=1/scaled"; do
        assert_file "$CGROUP_TARGET/$file" 123
        assert_file "$CGROUP_TARGET/inner/$file" 120
    done
    assert_eq "$(rows "$CGROUP_TARGET/inner/$CALLS:period=1/samples" | cut -f 2,4 | uniq -c | xargs)" \
        "100 $inner $CPU_A 20 $inner $CPU_B"
    refute_grep "$TAB-$TAB-$TAB-$TAB-$TAB-\$" "$CGROUP_TARGET/inner/$CALLS:period=1/samples"
    cat "$CGROUP_TARGET/inner/stat" >stat
    for number in 3 4 5 6; do
        assert_near "$(cell stat task-clock $number)" "$(cat "$PMU/$inner/task-clock/count")" 5 \
            "column $number of the cgroup's task-clock"
    done

    # A task is counted for as long as it is in the cgroup.
    echo "$outsider" >"$CGROUP/inner/cgroup.procs"
    echo "$inner" >"$CGROUP/other/cgroup.procs"
    tell "$outsider" getppid 4000
    tell "$inner" getppid 50000
    assert_file "$CGROUP_TARGET/inner/$CALLS/scaled" 4120
    for task in "$outsider" "$inner" "$PID"; do
        workload_end "$task"
    done
    daemon_stop
}

cgroup_make outer
mkdir "$CGROUP/inner" "$CGROUP/other"
check

# As on a host with nothing but cgroup v2.
below=${CGROUP_TARGET#"$PMU/cgroup/"}
umount -R /sys/fs/cgroup
mount -t cgroup2 cgroup2 /sys/fs/cgroup
CGROUP=/sys/fs/cgroup/$below
check

umount /sys/fs/cgroup
daemon_start
refute mkdir "$PMU/cgroup/page-faults"
assert_grep 'cgroup2|cgroup v2' "$PMU/error"
