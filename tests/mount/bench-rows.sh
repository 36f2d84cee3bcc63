#!/bin/sh
# Every row of the benchmark runs, and passes its own checks of what was produced. No time is judged.
# builds: plain
# deadline: 300
. "$TESTS/lib.sh"

need perf setpriv
mount_tracefs
cgroup_make bench
mkdir rows
PATH=$BUILD/tests/bench:$PATH

bench -t "$CGROUP" "$SCRATCH/rows" table rest | tee tables
refute_grep failed tables
assert_eq "$(grep -c '^| `' tables)" "$(bench -l | wc -l)" "rows printed"

bench -t -g "$CGROUP" "$SCRATCH/rows" threads-read >growth
assert_grep '^\| .threads-read. \| 90 threads \| [0-9]' growth
refute bench -t "$CGROUP" "$SCRATCH/rows" no-such-row
