# shellcheck shell=sh disable=SC2034 # the cases use the variables
# What the sharing-* cases have in common, on the host and in the guest. It comes after lib.sh.

SHARED=allow_other,readers=2000

# The callers. Each runs a command.
root() { "$@"; }
powerless() { no-caps "$@"; }
alice() { as-user 1000 "$@"; }
bob() { as-user 1001 "$@"; }
reader() { as-user 1002:1002,50,2000 "$@"; }
CALLERS='root powerless alice bob reader'

# write_as CALLER DIRECTORY WORD: as control does
write_as() {
    echo "$3" | "$1" tee "$2/control" >/dev/null
}

# assert_refusal CALLER ERRNO CAUSE: the caller's latest refusal
assert_refusal() {
    "$1" cat "$PMU/error" >refusal
    assert_grep "^errno: [0-9]+ $2\$" refusal
    assert_grep "^cause: $3\$" refusal
}

# helpers: the PIDs of the daemon's helper processes
helpers() {
    grep -ls '^pmufs-' /proc/[0-9]*/comm | cut -d / -f 3
}

# make_setuid UID: prints the path of a copy of the workload that runs as that user
make_setuid() {
    # It has to replace the socket that it made under its old uid.
    chmod -t "$SCRATCH"
    cp "$PROGRAMS/workload" "setuid-$1"
    chown "$1" "setuid-$1"
    chmod 4755 "setuid-$1"
    echo "$SCRATCH/setuid-$1"
}

# Starts tasks and cgroups of every kind, and lists them in the file `targets`, one a line:
# a description, the path in the mount, and the arguments of try-count.
make_targets() {
    workload_start as-user 1000
    _add_task own "$PID"
    _thread=$(tell "$PID" thread)
    echo "own-thread $PMU/thread/$_thread task $_thread" >>targets
    # A sampling event keeps helpers alive that have the user's ids.
    if alice mkdir "$PMU/$PID/$WATCH:period=1"; then
        assert_between "$(helpers | wc -l)" 2 9 helpers
    fi
    for _helper in $(helpers); do
        _add_task helper "$_helper"
    done
    _add_task daemon "$DAEMON"
    _add_task root $$
    workload_start as-user 1001
    _add_task bob "$PID"
    workload_start as-user 1000:1001
    _add_task other-group "$PID"
    workload_start no-caps
    _add_task powerless "$PID"
    workload_start as-user 1000
    tell "$PID" dumpable 0
    _add_task not-dumpable "$PID"
    workload_start as-user 1000
    tell "$PID" exec "$(make_setuid 1001)" serve
    wait_until grep -qs "^Uid:.1000.1001" "/proc/$PID/status"
    _add_task setuid "$PID"

    echo "cpu $PMU/cpu/0 cpu 0" >>targets
    echo "system $PMU/system cpu 0" >>targets
    cgroup_make open
    echo "cgroup $CGROUP_TARGET cgroup $CGROUP" >>targets
    cgroup_make closed/inner
    chmod 700 "$CGROUP/.."
    echo "closed-cgroup $CGROUP_TARGET cgroup $CGROUP" >>targets
}

_add_task() {
    echo "$1 $PMU/$2 task $2" >>targets
}

# Every caller's mkdir on every target ends as their own perf_event_open does. The file `table` gets
# the outcomes, as `CALLER TARGET OUTCOME`.
compare_with_kernel() {
    : >table
    while read -r _what _target _kind _which; do
        for _caller in $CALLERS; do
            _expected=$($_caller try-count "$_kind" "$_which")
            echo "$_caller $_what $_expected" >>table
            _event=$_target/page-faults
            case $_expected in
            all | user)
                $_caller mkdir "$_event" || fail "the kernel lets $_caller count $_what"
                assert_eq "$(field "$_event/info" mode)" "$_expected" "mode of $_caller on $_what"
                assert "$_caller" rmdir "$_event"
                ;;
            *)
                assert_errno "$_expected" "$_caller" mkdir "$_event"
                refute test -e "$_event"
                $_caller cat "$PMU/error" >refusal
                assert_grep "^path: ${_event#"$PMU"/}\$" refusal
                refute_grep '^cause: unknown$' refusal
                ;;
            esac
        done
    done <targets
}
