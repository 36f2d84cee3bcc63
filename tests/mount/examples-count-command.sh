#!/bin/sh
# examples/count-command counts from the exec, leaves the command its streams and status, and tidies up.
. "$TESTS/monitoring.sh"
example=$SOURCE/examples/count-command
export PMU

refute "$example" true 2>errors
assert_grep 'not mounted' errors
daemon_start

# The wrapper's own shell calls getppid too, before the exec.
EVENTS="$WATCH $CALLS no-such-event" "$example" workload write 1000 fork 234 getppid 5 2>summary
assert_grep '^[0-9]+( \(workload\))?$' summary
assert_grep "^ +1,234 .* $WATCH:onexec\$" summary
assert_grep "^ +5 .* $CALLS:onexec\$" summary
assert_grep '^no-such-event:onexec: unknown-event: ' summary

# Nor is the making of the other events counted.
EVENTS="syscalls:sys_enter_mkdir cs page-faults" "$example" workload write 1 2>summary
assert_grep '^ +0 .* syscalls:sys_enter_mkdir:onexec$' summary

status=0
# shellcheck disable=SC2016 # the command expands it
echo in | "$example" sh -c 'cat; echo "$1"; exit 7' - 'two  words *' >output 2>summary || status=$?
assert_eq $status 7 status
assert_file output 'in
two  words *'
assert_grep '^ +[1-9][0-9,]+ .* page-faults:onexec$' summary

refute "$example" no-such-command 2>errors
assert_grep 'not found' errors
refute env EVENTS=msr/tsc/ "$example" true 2>errors
assert_grep 'pmufs explain' errors
assert_eq "$(rows "$PMU/stat")" '' "events left"

# An ordinary user gets the numbers that they may have.
daemon_stop
daemon_start -o allow_other
cp "$example" .
as-user 1000 sh count-command true 2>summary
assert_grep '^ +[1-9][0-9,]+ .* page-faults:onexec$' summary

# A caller who gets no directory at all is told why, and the command does not run.
daemon_stop
daemon_start -o allow_other,max_events=1
workload_start as-user 1000
as-user 1000 mkdir "$PMU/$PID/page-faults"
refute as-user 1000 sh count-command echo ran >output 2>errors
assert_grep '^cause: quota' errors
assert_file output ''
