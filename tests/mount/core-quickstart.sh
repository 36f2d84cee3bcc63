#!/bin/sh
# examples/quickstart builds a fresh copy of the source, prints counts and a diagnosis, and unmounts.
# builds: plain
# deadline: 600
. "$TESTS/lib.sh"

mkdir source
tar -C "$SOURCE" --exclude='./build*' --exclude=./.git -c . | tar -C source -x
source/examples/quickstart >output
assert_grep '^page-faults +[1-9][0-9]{2,}$' output
assert_grep '^task-clock +[1-9][0-9]{6,}$' output
assert_grep '^cause: (no-pmu|unknown-event)$' output
refute_grep pmufs-quickstart /proc/mounts
