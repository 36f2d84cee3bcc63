#!/bin/sh
# examples/count-service counts a unit's cgroup, across a restart. systemctl is a stand-in here,
# which names a real cgroup.
. "$TESTS/monitoring.sh"
example=$SOURCE/examples/count-service
export PMU

daemon_start
cgroup_make '_cpu.slice/web\x2dserver.service'
cat >"$PROGRAMS/systemctl" <<END
#!/bin/sh
[ "\$*" != 'show --property=ControlGroup --value -- web' ] ||
    printf '%s\n' '${CGROUP_TARGET#"$PMU/cgroup"}'
END
chmod +x "$PROGRAMS/systemctl"

target=$("$example" web $CALLS)
assert_eq "$("$example" web $CALLS @os)" "$target" "a second run"
for calls in 100 23; do
    wait_state "$target/$CALLS" counting
    workload_start_in "$CGROUP"
    tell "$PID" getppid $calls
    workload_end "$PID"
    rmdir "$CGROUP"
    mkdir "$CGROUP"
done
assert_file "$target/$CALLS/count" 123

for _ in first again; do
    refute "$example" web no-such-event 2>errors
    assert_grep '^cause: unknown-event' errors
done
refute "$example" other 2>errors
assert_grep 'other is not running' errors
