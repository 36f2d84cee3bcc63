#!/bin/sh
# One user learns nothing of another's events, and cannot get in their way.
. "$TESTS/lib.sh"
. "$TESTS/sharing.sh"

view() {
    for file in stat metrics.prom "$PID/stat"; do
        stat "$PMU/$file" >/dev/null
        bob stat --cached=always -c '%n %s' "$PMU/$file"
    done
    cd "$PMU"
    bob find . "$PID" "thread/$PID" -path ./events -prune -o -printf '%p %s %b %n %u %m\n'
    bob cat stat stat.json metrics.prom error host system/stat "$PID/stat" "$PID/summary"
    for path in "$PID/$WATCH" "$PID/$WATCH/count" "$PID/nonsense" system/cs "$ended" "$ended/cs"; do
        bob stat --cached=always -c %n "$path" 2>&1 || :
        bob stat -c %n "$path" 2>&1 || :
    done
    cd "$SCRATCH"
}

daemon_start -o $SHARED
workload_start as-user 1000
ended=$PID
alice mkdir "$PMU/$ended/cs:u"
workload_end "$ended"
workload_start as-user 1000
target=$PMU/$PID
alice rmdir "$PMU/$ended"
view >/dev/null # leaves a refusal of its own in `error`
view >before

as-user 1001 watch-names "$target" >watched &
as-user 1001 watch-names "$PMU/system" >watched-system &
wait_until grep -qs watching watched
wait_until grep -qs watching watched-system

cgroup_make secret
mkdir "$PMU/system/cs" "$PMU/cpu/0/cs" "$PMU/thread/$PID/cs" "$CGROUP_TARGET/cs"
seq -f "$target/page-faults:tag=t%g" 100 | alice xargs mkdir
alice mkdir "$target/$WATCH"
refute alice mkdir "$target/nonsense" 2>/dev/null
exec 3<"$target/$WATCH/count"
view >after
assert diff before after
refute_grep 'mem:|nonsense|tag=' watched
refute_grep '^cs$' watched-system
assert_refusal alice EINVAL unknown-event

# A denial is the same whether the name is taken or not.
bob mkdir "$target/$WATCH" 2>&1 | sed 's/.*: //' >taken
bob mkdir "$target/task-clock" 2>&1 | sed 's/.*: //' >free
assert cmp taken free

# The results of a process that has ended are there for their owner alone.
workload_end "$PID"
assert_eq "$(alice cat "$target/$WATCH/count")" 0
assert_errno ENOENT bob stat --cached=always "$target"

# They stay so when another user's process gets the number, and rights over it do not carry over.
number=$PID
rm ".workload-$number"
workload_start_as "$number" as-user 1001
assert_errno EACCES alice mkdir "$target/task-clock"
bob mkdir "$target/$WATCH"
tell "$PID" write 2
assert_eq "$(bob cat "$target/$WATCH/count")" 2
assert_eq "$(alice cat "$target~1/$WATCH/count")" 0
assert_errno ENOENT bob stat --cached=always "$target~1"

# Another user's rmdir of a target leaves the owner's working directory usable.
workload_start as-user 1000
cd "$PMU/$PID"
mkdir "$WATCH"
bob rmdir "$PMU/$PID"
tell "$PID" write 3
assert_file "$WATCH/count" 3
mkdir cs
cd "$SCRATCH"

# Samples of a user who may not count the kernel hold none of its addresses or names.
[ "$(cat /proc/sys/kernel/perf_event_paranoid)" = 2 ] || exit 0
event=$PMU/$PID/cpu-clock:freq=2000:stack
alice mkdir "$event"
tell "$PID" getppid 1000000 spin 20
alice cat "$event/samples" "$event/profile" "$event/folded" >text
assert_grep workload text
refute_grep '0xffff[0-9a-f]{12}|kernel|sys_getppid' text
