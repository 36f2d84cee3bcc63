#!/bin/sh
# Whatever ends an event, a reader or the daemon, nobody hangs and the target runs on.
# builds: plain asan tsan
. "$TESTS/lib.sh"
. "$TESTS/stress.sh"

is_waiting() {
    grep -qs request_wait_answer "/proc/$1/wchan" && [ -e "/proc/$1/fd/3" ]
}

# Makes an event, with `count` open as descriptor 4 and readers waiting on `stream`.
begin() {
    mkdir "$event"
    readers=
    for number in 1 2 3; do
        cat "$event/stream" >"lines-$number" 2>"complaint-$number" 4<&- &
        readers="$readers $!"
        wait_until is_waiting $!
    done
    exec 4<"$event/count"
    tell "$PID" write 2
    for number in 1 2 3; do
        wait_until prints 2 grep -c . "lines-$number"
    done
}

# readers_end STATUS
readers_end() {
    for process in $readers; do
        wait_until ended "$process"
        status=0
        wait "$process" || status=$?
        assert_eq $status "$1" "a reader's status"
    done
    refute cat <&4 2>/dev/null
    exec 4<&-
    tell "$PID" write 1000 fork 10 threads 2 each 10 join >/dev/null
}

workload_start
event=$PMU/$PID/$WATCH:period=1
daemon_start
begin
rmdir "$event"
readers_end 0

begin
rmdir "$PMU/$PID"
readers_end 0
wait_until helpers_are_gone
held=$(descriptors "$DAEMON")

# Readers are killed while they wait, and at any point of a long read.
begin
# shellcheck disable=SC2086 # a list
kill -KILL $readers
tell "$PID" write 20000
for number in $(seq $((20 * STRESS))); do
    for file in stream samples folded; do
        timeout --foreground --signal=KILL "0.00$((number % 9 + 1))" cat "$event/$file" \
            >/dev/null || :
    done
    tell "$PID" write 1
done
assert_file "$event/count" $((20002 + 20 * STRESS))
rmdir "$event"
readers_end 137
wait_until at_most "$held" descriptors "$DAEMON"

begin
daemon_stop
readers_end 1
refute mounted "$PMU"

# A lazy unmount leaves open files working, and the daemon ends with the last of them.
daemon_start
begin
refute umount "$PMU" 2>/dev/null
umount --lazy "$PMU"
tell "$PID" write 1
assert_eq "$(cat <&4)" 3
wait_until prints 3 grep -c . lines-1
exec 4<&-
# shellcheck disable=SC2086 # a list
kill $readers
daemon_wait

daemon_start
begin
refute umount --force "$PMU" 2>/dev/null
daemon_wait
readers_end 1
umount "$PMU" 2>/dev/null || :

# An unmount that overtakes a request gives this errno. LeakSanitizer cannot end under a tracer.
if [ -z "$SANITIZER" ]; then
    daemon_start
    strace -f -p "$DAEMON" -o /dev/null -P /dev/fuse -e inject=read:error=ECONNABORTED 2>/dev/null &
    wait_until not mounted "$PMU"
    daemon_wait
fi

daemon_start
begin
daemon_kill
readers_end 1
assert_grep 'Software caused connection abort|not connected' complaint-1
wait_until not grep -qs '^pmufs' /proc/[0-9]*/comm

# The dead daemon holds none of the target's breakpoint slots.
daemon_start
mkdir "$event" "$event:tag=a" "$event:tag=b" "$event:tag=c"
