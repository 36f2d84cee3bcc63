#!/bin/sh
# mkdir grants each caller on each target what the kernel grants them, and nothing is left of a denial.
. "$TESTS/lib.sh"
. "$TESTS/sharing.sh"

daemon_start -o $SHARED
make_targets
compare_with_kernel
assert_grep '^root daemon all$' table
assert_grep '^alice bob EACCES$' table
assert_grep '^powerless daemon EACCES$' table
refute_grep '^(powerless|alice|bob|reader) helper (all|user)$' table

# Rights come before the name, so a bad name takes no directory either.
workload_start as-user 1000
for name in nonsense cycles+cycles @os "$WATCH:period=1"; do
    assert_errno EACCES bob mkdir "$PMU/$PID/$name"
    assert_errno EACCES bob mkdir "$PMU/system/$name" "$PMU/$$/$name"
done
assert_eq "$(rows "$PMU/stat" | cut -f 9 | grep -c 1001)" 0 "bob's events"

# Where the kernel allows only user mode, that is counted and noted, unless it could only be 0.
if grep -q '^alice own user$' table; then
    alice mkdir "$PMU/$PID/page-faults"
    assert_cause "$PMU/$PID/page-faults" user-only
    for name in context-switches page-faults:k page-faults:uk; do
        assert_errno EACCES alice mkdir "$PMU/$PID/$name"
        assert_errno EACCES alice cat "$PMU/$PID/$name/count"
        assert_cause "$PMU/$PID/$name" paranoid
    done
fi

# A mount without allow_other is its owner's alone.
PMU=$SCRATCH/private
daemon_start
assert_errno EACCES alice ls "$PMU"
assert_errno EACCES alice mkdir "$PMU/$PID/page-faults"
