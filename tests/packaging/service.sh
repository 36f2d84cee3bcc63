#!/bin/sh
# The unit under a real systemd: the mount is everyone's, and the hardening takes nothing from it.
# deadline: 300
if [ "${1-}" != --booted ]; then
    . "$TESTS/packaging/sandbox"
    need systemd-sysusers
    [ "$(cat /proc/sys/kernel/perf_event_paranoid)" -le 2 ] || skip "this kernel lets only root count"
    sandbox_enter
    meson install -C "$BUILD" --no-rebuild --quiet
    systemd-sysusers pmufs.conf
    chmod 555 /
    systemd_boot
    booted sh "$0" --booted
    exit
fi
. "$TESTS/packaging/sandbox"

drop_in() {
    mkdir -p /etc/systemd/system/pmufs.service.d
    printf '%s\n' '[Service]' "$@" >/etc/systemd/system/pmufs.service.d/override.conf
    systemctl daemon-reload
    systemctl reset-failed
}

main_pid() {
    systemctl show --value --property MainPID pmufs
}

# A system call outside the filter is fatal here, so that it cannot pass for a missing feature.
drop_in SystemCallErrorNumber=
systemctl enable --now pmufs
assert mounted /pmu
assert_file "/proc/$(main_pid)/comm" pmufs
assert_field "/proc/$(main_pid)/status" Seccomp 2
assert_field "/proc/$(main_pid)/status" NoNewPrivs 1

counts_exactly /pmu
counts_exactly /pmu as-user 1000
readers=$(getent group pmufs | cut -d: -f3)
as-user 1000 mkdir "/pmu/$PID/minor-faults"
tell "$PID" touch 500
assert_between "$(as-user "1001:1001,$readers" cat "/pmu/$PID/minor-faults/count")" 500 600 "a reader's count"
refute as-user 1001 cat "/pmu/$PID/minor-faults/count"
assert_errno EACCES as-user 1001 mkdir "/pmu/$PID/page-faults"

mkdir "/pmu/$PID/syscalls:sys_enter_getppid" "/pmu/system/$WATCH:u" /pmu/cpu/0/cpu-clock
tell "$PID" getppid 50
assert_file "/pmu/$PID/syscalls:sys_enter_getppid/count" 50

# Symbols of a program that only its owner may read, in a mount namespace of its own.
install -d -o 1000 -m 700 /home/private
# shellcheck disable=SC2016 # for the inner shell
workload_start unshare --mount sh -c 'mount -t tmpfs -o uid=1000,mode=700 none /home/private &&
    install -o 1000 -m 700 "$PROGRAMS/workload" /home/private && exec as-user 1000 "/home/private/$@"' sh
mkdir "/pmu/$PID/$WATCH:period=1:tag=root" "/pmu/$PID/syscalls:sys_enter_getppid:period=1" \
    "/pmu/$PID/sched:sched_switch:period=1:stack"
as-user 1000 mkdir "/pmu/$PID/$WATCH:period=1:stack"
tell "$PID" write 100 sleep 10
for event in "$WATCH:period=1:tag=root" "$WATCH:period=1:stack"; do
    assert_grep "${TAB}100${TAB}[a-z_]*write[a-z_]*$TAB" "/pmu/$PID/$event/profile"
done
assert_grep ';schedule;' "/pmu/$PID/sched:sched_switch:period=1:stack/folded"

# A cgroup that goes and comes back, which the daemon learns from inotify.
mkdir /sys/fs/cgroup/job "/pmu/cgroup/job/$WATCH"
rmdir /sys/fs/cgroup/job
wait_state "/pmu/cgroup/job/$WATCH" exited
mkdir /sys/fs/cgroup/job
wait_state "/pmu/cgroup/job/$WATCH" counting
echo "$PID" >"/sys/fs/cgroup/job/cgroup.procs"
tell "$PID" write 70
assert_file "/pmu/cgroup/job/$WATCH/count" 70

# Reports and diagnoses, which draw on the kernel's log, are those of an unconfined daemon.
daemon_start -o allow_other
for mount in /pmu "$PMU"; do
    mkdir "$mount/$PID/r01c2" 2>/dev/null || :
    as-user 1000 mkdir "$mount/$PID/context-switches" 2>/dev/null || :
    cat "$mount/host" "$mount/$PID/r01c2/error" "$mount/$PID/context-switches/error" |
        grep -Eiv 'descriptor|nofile|capabilit' >"report-${#mount}"
done
assert diff report-*
daemon_stop

# The log goes to syslog, and with -f to standard error instead.
wait_until journalctl --quiet --unit pmufs _TRANSPORT=syslog SYSLOG_IDENTIFIER=pmufs --grep 'mounted on /pmu$'
assert_grep "^pmufs: mounted on $PMU" "$REPORTS/daemon.log"
refute journalctl --quiet --grep "mounted on $PMU"

grep -r --devices=skip . /pmu/stat /pmu/stat.json /pmu/metrics.prom "/pmu/$PID" /pmu/events/software >/dev/null 2>&1 || :
assert systemctl is-active pmufs
assert_eq "$(systemctl show --value --property NRestarts pmufs)" 0 restarts

# A crash is followed by a working mount.
crashed=$(main_pid)
kill -KILL "$crashed"
wait_until prints 1 systemctl show --value --property NRestarts pmufs
wait_until systemctl --quiet is-active pmufs
counts_exactly /pmu as-user 1000
assert_eq "$(grep -c ' /pmu ' /proc/mounts)" 1 mounts

systemctl disable --now pmufs
assert_eq "$(systemctl show --value --property Result pmufs)" success
refute_grep ' /pmu ' /proc/mounts

# Options come from a drop-in, and a daemon that is not restarted leaves no dead mount.
drop_in 'Environment="PMUFS_OPTIONS=-o max_events=1"' Restart=no
systemctl start pmufs
counts_exactly /pmu as-user 1000
assert_errno EDQUOT as-user 1000 mkdir "/pmu/$PID/page-faults"
kill -KILL "$(main_pid)"
wait_until systemctl --quiet is-failed pmufs
refute_grep ' /pmu ' /proc/mounts

# A mount that is not the service's survives its failure to start, which the journal explains.
pmufs /pmu
counts_exactly /pmu
refute systemctl start pmufs
assert_file "/pmu/$PID/$WATCH/count" 1000
wait_until journalctl --quiet --identifier pmufs --grep already
umount /pmu

# The check at the top can fail: this is what a mount namespace does.
drop_in PrivateTmp=yes
systemctl start pmufs
refute mounted /pmu
