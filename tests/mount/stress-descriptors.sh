#!/bin/sh
# The soft limit on descriptors is raised, and with none left every refusal can still be read.
. "$TESTS/lib.sh"

WRAPPER='prlimit --nofile=32:300' daemon_start -o allow_other,readers=2000
assert_grep '^Max open files +300 +300 ' "/proc/$DAEMON/limits"
workload_start as-user 1000
target=$PMU/$PID
mkdir "$target/$WATCH"
seq -f "$target/page-faults:tag=t%g" 300 | refute xargs mkdir 2>/dev/null
assert_between "$(rows "$target/stat" | grep -c counting)" 100 299 "open events"

# Not even the few that a failed mkdir gave back.
prlimit --pid "$DAEMON" --nofile=20:300
for name in task-clock cpu-clock:freq=99 task-clock+page-faults; do
    assert_errno EMFILE mkdir "$target/$name"
    assert_cause "$target/$name" fd-limit
    assert_cause "$PMU" fd-limit
done
assert_errno EMFILE mkdir "$PMU/$$/task-clock" "$PMU/system/task-clock"
assert_cause "$PMU/system/task-clock" fd-limit
assert_errno EMFILE as-user 1000 mkdir "$target/minor-faults"
as-user 1000 cat "$PMU/error" >error
assert_cause . fd-limit
# Their groups cannot be read now, and a reader must not be shown too little in silence.
assert_errno EMFILE as-user 1002:1002,2000 cat "$PMU/metrics.prom"

tell "$PID" write 5
assert_file "$target/$WATCH/count" 5
assert_field "$target/$WATCH/error" errno 0
assert cat "$target/summary" "$PMU/metrics.prom" >/dev/null
prlimit --pid "$DAEMON" --nofile=300:300
rmdir "$target"
wait_until as-user 1000 mkdir "$target/minor-faults"
