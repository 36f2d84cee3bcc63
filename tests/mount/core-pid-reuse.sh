#!/bin/sh
# A PID that comes back means the new process, and the old results move to PID~1, PID~2.
# builds: plain asan tsan
. "$TESTS/lib.sh"

daemon_start
number=25000
event=$PMU/$number/$WATCH

workload_start_as $number
mkdir "$event" "$PMU/$number/cs"
tell $number write 11
exec 3<"$event/count"
assert_file "$event/count" 11
workload_end $number

workload_start_as $number
assert_errno ENOENT cat "$event/count"
assert_file "$PMU/$number~1/$WATCH/count" 11
mkdir "$event"
refute test -e "$PMU/$number/cs"
assert_file "$event/count" 0
tell $number write 22
assert_file "$event/count" 22
read -r old <&3
assert_eq "$old" 11 "the count through a descriptor that was opened for the old process"

# This time a child of the old process is still being counted.
child=$(tell $number child)
workload_end $number
workload_start_as $number
mkdir "$event"
tell $number write 33
tell "$child" write 200
assert_file "$event/count" 33
assert_file "$PMU/$number~1/$WATCH/count" 11
assert_file "$PMU/$number~2/$WATCH/count" 222
assert_eq "$(cd "$PMU" && echo $number*)" "$number $number~1 $number~2" "the listing"

rm -r "$PMU/$number~1"
assert_file "$PMU/$number~2/$WATCH/count" 222
assert_file "$event/count" 33
