#!/bin/sh
# Descriptors and mappings are given back: by rmdir, by a mkdir that fails, and at the target's exit.
# builds: plain asan tsan
. "$TESTS/lib.sh"

perf_resources() {
    echo "$(find "/proc/$DAEMON/fd" -lname '*perf_event*' 2>/dev/null | wc -l) descriptors," \
        "$(grep -c perf_event "/proc/$DAEMON/maps") mappings"
}

all_given_back() {
    wait_until prints '0 descriptors, 0 mappings' perf_resources
}

daemon_start
workload_start
thread=$(tell "$PID" threads 20 thread)
target=$PMU/$PID

# The first sampling event starts a thread that waits for rings, and its descriptor stays.
mkdir "$target/$WATCH:period=1"
rmdir "$target/$WATCH:period=1"
all_given_back
at_start=$(descriptors "$DAEMON")

for name in "$WATCH" page-faults:onexec cs+faults cpu-clock:freq=99; do
    for _ in $(seq 20); do
        mkdir "$target/$name"
        cat "$target/$name/count" >/dev/null
        rmdir "$target/$name"
    done
done
all_given_back
wait_until prints "$at_start" descriptors "$DAEMON"

# With the last thread's breakpoint slots full, the attach fails after all the others are open.
for tag in $(seq 17); do
    mkdir "$PMU/thread/$thread/$WATCH:tag=t$tag" 2>/dev/null || break
done
held=$(perf_resources)
assert_errno ENOSPC mkdir "$target/$WATCH"
assert_errno ENOSPC mkdir "$target/$WATCH:period=1"
wait_until prints "$held" perf_resources
rmdir "$PMU/thread/$thread" "$target"
all_given_back
wait_until prints "$at_start" descriptors "$DAEMON"

mkdir "$target/$WATCH:period=1"
tell "$PID" each 1
exec 3<"$target/$WATCH:period=1/count"
rmdir "$target/$WATCH:period=1"
all_given_back
exec 3<&-

# Older children do not keep events from sharing a sentinel, from the second on or with :onexec.
for case in ':tag=a 7' ':onexec 11'; do
    modifier=${case% *}
    mkdir "$PMU/$$/cs$modifier" "$PMU/$$/faults$modifier" "$PMU/$$/task-clock$modifier" \
        "$PMU/$$/migrations$modifier"
    assert_eq "$(perf_resources)" "${case#* } descriptors, 1 mappings" "what $modifier takes"
    rmdir "$PMU/$$"
    all_given_back
done

# Nothing reads these events, so the daemon has to notice the exit by itself.
mkdir "$target/$WATCH" "$target/cpu-clock:freq=99"
refute prints '0 descriptors, 0 mappings' perf_resources
tell "$PID" each 1
workload_end "$PID"
all_given_back
assert_file "$target/$WATCH/count" 20
