# shellcheck shell=sh disable=SC2034 # the cases use the variables
# What every case starts with, on the host and under BusyBox in the guest. See docs/testing.md.
# Variables that start with _ are this file's own.
set -eu

PMU=$SCRATCH/pmu
ADDRESS=$(workload address)
WATCH=mem:$ADDRESS:w
TAB=$(printf '\t')
_daemons=

# Verdicts

# The mark makes the case fail even when this runs in a subshell or a pipeline.
fail() {
    echo "failed: $*" | tee -a "$REPORTS/failed" >&2
    exit 1
}

skip() {
    echo "skipped: $*"
    exit 77
}

# need COMMAND...
need() {
    for _command; do
        command -v "$_command" >/dev/null || skip "$_command is not installed"
    done
}

# assert COMMAND...
assert() {
    "$@" || fail "$*"
}

# refute COMMAND...
refute() {
    if "$@"; then
        fail "should have failed: $*"
    fi
}

# assert_eq ACTUAL EXPECTED [WHAT]
assert_eq() {
    [ "$1" = "$2" ] || fail "${3:-value} is '$1', expected '$2'"
}

# assert_between ACTUAL LOW HIGH [WHAT]; the numbers may have fractions
assert_between() {
    awk -v value="$1" -v low="$2" -v high="$3" \
        'BEGIN { exit !(value ~ /^-?[0-9.]+$/ && value + 0 >= low && value + 0 <= high) }' ||
        fail "${4:-value} is '$1', expected $2 to $3"
}

# assert_near ACTUAL EXPECTED PERCENT [WHAT]
assert_near() {
    assert_between "$1" "$(_share "$2" "-$3")" "$(_share "$2" "$3")" "${4:-value}"
}

_share() {
    awk -v value="$1" -v percent="$2" 'BEGIN { printf "%.6f", value * (100 + percent) / 100 }'
}

# assert_file FILE CONTENT
assert_file() {
    _content=$(cat "$1") || fail "cannot read $1"
    assert_eq "$_content" "$2" "$1"
}

# assert_grep REGEX FILE; an extended regular expression
assert_grep() {
    _content=$(cat "$2") || fail "cannot read $2"
    printf '%s\n' "$_content" | grep -Eq -- "$1" || fail "no /$1/ in $2:$(_excerpt)"
}

# refute_grep REGEX FILE
refute_grep() {
    _content=$(cat "$2") || fail "cannot read $2"
    if printf '%s\n' "$_content" | grep -Eq -- "$1"; then
        fail "unexpected /$1/ in $2:$(_excerpt)"
    fi
}

_excerpt() {
    printf '\n%s\n' "$_content" | head -n 60
}

# assert_errno NAME COMMAND...: the command fails and prints that errno's message
assert_errno() {
    _message=$(errno-text "$1")
    shift
    if _content=$("$@" 2>&1); then
        fail "$*: succeeded, expected '$_message'"
    fi
    case $_content in
    *"$_message"*) ;;
    *) fail "$*: expected '$_message', got '$_content'" ;;
    esac
}

# wait_until COMMAND...: polls for about PATIENCE seconds
wait_until() {
    _deadline=$(($(_uptime) + ${PATIENCE:-30}))
    until "$@"; do
        [ "$(_uptime)" -lt $_deadline ] || fail "timed out waiting for: $*"
        sleep 0.02
    done
}

_uptime() {
    IFS=. read -r _seconds _ </proc/uptime
    echo "$_seconds"
}

# not COMMAND...: for wait_until
not() {
    ! "$@"
}

# prints TEXT COMMAND...: for wait_until
prints() {
    _wanted=$1
    shift
    [ "$("$@" 2>/dev/null)" = "$_wanted" ]
}

# Events

# field FILE KEY: the values of its `KEY: value` lines
field() {
    sed -n "s/^$2:[ $TAB]*//p" "$1"
}

# assert_field FILE KEY VALUE
assert_field() {
    assert_eq "$(field "$1" "$2")" "$3" "$2 in $1"
}

# wait_state EVENT_DIRECTORY STATE
wait_state() {
    wait_until prints "$2" field "$1/info" state
}

# assert_cause DIRECTORY CAUSE: its error file gives that cause
assert_cause() {
    assert_grep "^cause: $2\$" "$1/error"
}

# control DIRECTORY WORD; unlike dash's echo, tee reports the errno
control() {
    echo "$2" | tee "$1/control" >/dev/null
}

# rows FILE: its lines without the # ones
rows() {
    sed '/^#/d' "$1"
}

# perf_count EVENT COMMAND...: what perf stat counts for one run of the command
perf_count() {
    _event=$1
    shift
    perf stat -x, -o "$SCRATCH/.perf-count" -e "$_event" -- "$@" >/dev/null
    awk -F, '/^[0-9]/ { print $1 }' "$SCRATCH/.perf-count"
}

# Processes

# ended PID: true for a zombie too, and so for a main thread that has exited
ended() {
    ! grep -qs '^State:.[^ZX]' "/proc/$1/status"
}

# descriptors PID: how many it holds
descriptors() {
    set -- "/proc/$1/fd/"*
    echo $#
}

# workload_start [WRAPPER...]: sets PID
workload_start() {
    "$@" workload serve &
    PID=$!
    wait_until workload tell $PID sleep 0 2>/dev/null
}

# A case can choose the next PID of its namespace. The daemon is held, or a new thread might take it.
_start_with_pid() {
    _wanted=$1
    shift
    kill -STOP "$DAEMON"
    wait_until not grep -qs '^State:.[^T]' "/proc/$DAEMON"/task/*/status
    echo $((_wanted - 1)) >/proc/sys/kernel/ns_last_pid
    workload_start "$@"
    kill -CONT "$DAEMON"
    [ "$PID" = "$_wanted" ] || { workload_end "$PID" && false; }
}

workload_start_as() {
    wait_until _start_with_pid "$@"
}

# tell TASK COMMAND...: returns when the commands are done
tell() {
    workload tell "$@" || fail "workload tell $*"
}

# workload_end PID: returns when it has exited and, if it is this shell's child, has been reaped
workload_end() {
    tell "$1" exit
    wait_until ended "$1"
    wait "$1" 2>/dev/null || :
}

# Daemons

# mounted DIRECTORY: a FUSE daemon answers there
mounted() {
    prints 65735546 stat -f -c %t "$1"
}

# daemon_start [OPTION...]: mounts $PMU under the command words in WRAPPER; sets DAEMON
daemon_start() {
    mkdir -p "$PMU" 2>/dev/null || :
    # shellcheck disable=SC2086 # a list of words
    ${WRAPPER-} pmufs -f "$@" "$PMU" 2>>"$REPORTS/daemon.log" &
    DAEMON=$!
    _daemons="$_daemons $DAEMON"
    wait_until _daemon_answers
}

_daemon_answers() {
    ! ended "$DAEMON" || fail "pmufs ended before it had mounted $PMU"
    mounted "$PMU"
}

# daemon_wait [STATUS]: $DAEMON ends with that status, by default 0
daemon_wait() {
    wait_until ended "$DAEMON"
    _daemons=$(echo "$_daemons " | sed "s/ $DAEMON / /")
    _status=0
    wait "$DAEMON" 2>/dev/null || _status=$?
    assert_eq $_status "${1:-0}" "the daemon's exit status"
}

daemon_stop() {
    kill "$DAEMON" 2>/dev/null || :
    daemon_wait 0
}

daemon_kill() {
    kill -KILL "$DAEMON"
    daemon_wait 137
}

# The host

# cgroup_make NAME: sets CGROUP to its directory and CGROUP_TARGET to the same below $PMU
cgroup_make() {
    _root=$(awk '$3 == "cgroup2" { print $2; exit }' /proc/mounts)
    [ -n "$_root" ] || skip "no cgroup v2 hierarchy is mounted"
    _parent=$(basename "$(dirname "$REPORTS")")
    echo "$_root/$_parent" >"$REPORTS/cgroup"
    CGROUP=$_root/$_parent/$1
    CGROUP_TARGET=$PMU/cgroup/$_parent/$1
    mkdir -p "$CGROUP"
}

mount_tracefs() {
    [ -d /sys/kernel/tracing/events ] || mount -t tracefs tracefs /sys/kernel/tracing ||
        skip "this kernel has no tracefs"
}

# Lets ordinary users mount, in this mount namespace only.
allow_user_mounts() {
    mknod -m 666 "$SCRATCH/.fuse" c 10 229
    mount --bind "$SCRATCH/.fuse" /dev/fuse
}

_finish() {
    _verdict=$?
    trap - EXIT
    cd /
    case $_verdict in
    0 | 77) for DAEMON in $_daemons; do daemon_stop; done ;;
    *) [ -e "$REPORTS/failed" ] || echo "failed: a command ended with status $_verdict" >&2 ;;
    esac
    [ ! -e "$REPORTS/failed" ] || exit 1
    exit $_verdict
}
trap _finish EXIT
[ -z "${TRACE-}" ] || set -x
