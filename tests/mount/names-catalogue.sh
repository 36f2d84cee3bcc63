#!/bin/sh
# The catalogue can be searched with grep, and tells the truth about what opens.
. "$TESTS/lib.sh"

mount_tracefs
daemon_start
workload_start
events=$PMU/events

grep -ril tlb "$events" >found
assert_grep '/events/perf/dTLB-load-misses$' found
refute_grep '/events/perf/cycles$' found
assert_field "$events/tracepoint/sched:sched_switch" name sched:sched_switch
assert_field "$events/perf/page-faults" opens yes
assert_errno ENOENT cat "$events/perf/nosuch"
assert_errno ENOENT ls "$events/nosuch"

for file in "$events"/perf/* "$events"/preset/*; do
    event=$PMU/$PID/$(field "$file" name)
    verdict=no
    if mkdir "$event" 2>/dev/null; then
        verdict=yes
    fi
    assert_grep "^opens: $verdict" "$file"
    rmdir "$event"
done
