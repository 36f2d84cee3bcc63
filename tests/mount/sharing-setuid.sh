#!/bin/sh
# The kernel stops counting a task that execs a setuid program, and pmufs says so.
. "$TESTS/lib.sh"
. "$TESTS/sharing.sh"

exec_setuid() {
    tell "$PID" exec "$program" serve
    wait_until workload tell "$PID" sleep 0 2>/dev/null
    assert_grep '^Uid:.1000.1001' "/proc/$PID/status"
}

daemon_start -o $SHARED
program=$(make_setuid 1001)

for owner in alice root; do
    workload_start as-user 1000
    event=$PMU/$PID/$WATCH:period=1
    $owner mkdir "$event"
    tell "$PID" write 5
    exec_setuid
    tell "$PID" write 100
    assert_field "$event/info" state exited
    assert_cause "$event" setuid-exec
    assert_file "$event/count" 5
    assert_eq "$(rows "$event/samples" | wc -l)" 5 samples
    assert_grep '^pmufs_event_up.* 0$' "$PMU/$PID/metrics.prom"
    assert_errno EACCES alice mkdir "$PMU/$PID/page-faults"
    assert_refusal alice EACCES not-your-process
done

# Children from before the exec are still counted.
workload_start as-user 1000
event=$PMU/$PID/$WATCH
alice mkdir "$event"
child=$(tell "$PID" child)
exec_setuid
tell "$PID" write 100
tell "$child" write 8
assert_file "$event/count" 8
assert_cause "$event" setuid-exec
tell "$child" exit
wait_state "$event" exited
assert_cause "$event" setuid-exec

# A setuid command was never counted, however soon it is gone, and one that is not has its 0.
# shellcheck disable=SC2016 # the inner shell expands them
for _ in $(seq 20); do
    for command in "$program" workload; do
        as-user 1000 sh -c 'mkdir "$1/$$/$2" && exec "$3" write 0' - "$PMU" "$WATCH:onexec" "$command" &
        wait $!
        event=$PMU/$!/$WATCH:onexec
        if [ "$command" = workload ]; then
            assert_file "$event/count" 0
            refute_grep '^cause: setuid-exec' "$event/error"
        else
            assert_errno ENODATA cat "$event/count"
            assert_cause "$event" setuid-exec
            refute_grep '^cause: starved' "$event/error"
        fi
    done
done

# Neither an ordinary exec nor an exit is taken for one.
workload_start as-user 1000
event=$PMU/$PID/$WATCH
alice mkdir "$event"
tell "$PID" exec
refute_grep setuid-exec "$event/error"
workload_end "$PID"
wait_state "$event" exited
refute_grep setuid-exec "$event/error"

# Nor a setuid bit that has no effect.
workload_start as-user 1000 setpriv --no-new-privs
event=$PMU/$PID/$WATCH
alice mkdir "$event"
tell "$PID" exec "$program" serve
wait_until workload tell "$PID" write 3 2>/dev/null
assert_file "$event/count" 3
refute_grep setuid-exec "$event/error"

# Nor another thread's ordinary exec, which ends the main thread; but its own setuid one is.
workload_start as-user 1000
event=$PMU/thread/$PID/$WATCH
alice mkdir "$event"
tell "$(tell "$PID" thread)" exec
wait_state "$event" exited
refute_grep setuid-exec "$event/error"
alice mkdir "$event:tag=again"
exec_setuid
tell "$PID" exec "$PROGRAMS/workload" serve
wait_state "$event:tag=again" exited
assert_cause "$event:tag=again" setuid-exec
