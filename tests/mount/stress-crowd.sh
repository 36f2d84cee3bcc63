#!/bin/sh
# 32 clients share names on targets that start and die. Counts are right, and all is given back.
# builds: plain asan tsan
# deadline: 600
. "$TESTS/lib.sh"
. "$TESTS/stress.sh"

# run OPTIONS UID
run() {
    rm -f "$FAULTS"
    if [ -z "$SANITIZER" ]; then
        faulty_daemon_start -o "$1"
    else
        daemon_start -o "$1"
    fi
    mkdir "$PMU/$$/task-clock:freq=9"
    rmdir "$PMU/$$"
    wait_until helpers_are_gone
    held=$(descriptors "$DAEMON")
    [ -n "$SANITIZER" ] || allocated=$(blocks)

    crowd "$PMU" $((4 * STRESS)) "$2"
    # retain may get there first.
    rows "$PMU/stat" | cut -f 1 | sort -u | (cd "$PMU" && xargs -r rmdir 2>/dev/null) || :
    assert_eq "$(rows "$PMU/stat")" ''
    wait_until at_most "$held" descriptors "$DAEMON"
    wait_until helpers_are_gone
    assert_eq "$(grep -c perf_event "/proc/$DAEMON/maps")" 0 rings
    forget_names
    # What stays is the spare threads, and each user's account and latest refusal.
    [ -n "$SANITIZER" ] || wait_until at_most $((allocated + 30)) blocks
    daemon_stop
}

run retain=0 0
run allow_other 1000
