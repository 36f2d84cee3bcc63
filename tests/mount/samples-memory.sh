#!/bin/sh
# Memory is taken as samples arrive, and stays bounded with endless distinct stacks.
# builds: plain
. "$TESTS/lib.sh"
. "$TESTS/samples-lib.sh"

daemon_start -o allow_other,keep=1000,max_sample_bytes=8000000
paused profiled stop stacks 1500 stop stacks 1500 stop
event=$PMU/$PID/cpu-clock:u:freq=10000:stack
mkdir "$PMU/$PID/cpu-clock"
before=$(resident_kib "$DAEMON")
mkdir "$event"
assert_between $(($(resident_kib "$DAEMON") - before)) -1000 2000 "KiB taken by mkdir"

exec 3<"$event/stream"
step
full=$(resident_kib "$DAEMON")
assert_between $((full - before)) 1000 90000 "KiB taken by stacks"
step
assert_between $(($(resident_kib "$DAEMON") - full)) -90000 5000 "KiB taken by as many again"
assert_grep '^\[unrecorded\] [0-9]{4,}$' "$event/folded"
assert_cause "$event" lost-samples
assert_named "$event" light
assert_covers "$event"
exec 3<&-
rmdir "$event"

echo "within a user's quota, which a reset gives back"
paused as-user 1000 profiled stop stacks 500 stop split 300 stop
event=$PMU/$PID/cpu-clock:u:freq=5000:stack
as-user 1000 mkdir "$event"
step
assert_grep '^\[unrecorded\] ' "$event/folded"
assert_between "$(grep -c ';light ' "$event/folded")" 1 1000 "stacks"
assert_covers "$event"
control "$event" reset
step
refute_grep unrecorded "$event/folded"
assert_named "$event" heavy

echo "a user's own daemon, with no locked memory beyond the kernel's allowance for perf"
allow_user_mounts
uid=$((20000 + $$))
echo "user:x:$uid:$uid::/:/bin/sh" | cat /etc/passwd - >passwd
mount --bind passwd /etc/passwd
PMU=$SCRATCH/own
install -d -o $uid "$PMU"
prlimit --memlock=0 as-user $uid pmufs "$PMU"
paused as-user $uid profiled stop split 200
as-user $uid mkdir "$PMU/$PID/cpu-clock:freq=9999:stack"
run_out
as-user $uid cp "$PMU/$PID/cpu-clock:freq=9999:stack/profile" .
assert_named . heavy "$PROGRAMS/profiled"
umount "$PMU"
