#!/bin/sh
# The usual file tools behave.
. "$TESTS/lib.sh"

listed_processes() {
    find "$PMU" -mindepth 1 -maxdepth 1 -name '[0-9]*' -printf '%f\n'
}

daemon_start
workload_start
target=$PMU/$PID
event=$target/$WATCH

assert test -d "$target"
assert_eq "$(listed_processes)" '' "processes listed before mkdir"
mkdir -p "$event"
mkdir -p "$event"
assert_errno EEXIST mkdir "$event"
mkdir -m 700 "$target/page-faults"
mkdir "$target/cpu-clock:freq=99"
tell "$PID" write 42
assert_eq "$(listed_processes)" "$PID" "processes listed"

assert_eq "$(cd "$event" && echo *)" 'control count error info parts samples scaled'
assert_eq "$(find "$PMU/$PID" -name count | wc -l)" 3 "count files found"
find "$PMU" -path "$PMU/events" -prune -o -ls >/dev/null
ls -lR "$target" >listing
assert_grep '^-r.-.* count$' listing
assert_grep '^-.w.* control$' listing
assert_grep '^d.* page-faults$' listing
assert_eq "$(grep -rlx 42 "$event" | sort | xargs)" "$event/count $event/scaled"
cp -r "$target" copy
assert_file "copy/$WATCH/count" 42

# Nothing else can be made or changed.
refute touch "$event/new"
refute mkdir "$event/new"
refute mv "$event" "$target/renamed"
assert_errno EPERM ln -s count "$target/link"
refute sh -c "echo 1 >$event/count"
assert_file "$event/count" 42

sh -c 'cd -P "$1/self" && [ "$PWD" = "$1/$$" ]' - "$PMU" || fail "self is not the caller"
python3 - "$PMU" <<'END' || fail "self is not the process of the calling thread"
import concurrent.futures, os, sys
link = concurrent.futures.ThreadPoolExecutor().submit(os.readlink, sys.argv[1] + "/self")
sys.exit(link.result() != str(os.getpid()))
END

rmdir "$event"
assert_errno ENOENT cat "$event/count"
assert_errno ENOENT rmdir "$event"
mkdir "$event"
assert_file "$event/count" 0
rm -r "$event" "$target/cpu-clock:freq=99"
assert_eq "$(cd "$target" && echo */)" page-faults/

for remove in rmdir 'rm -r' 'rm -rf'; do
    mkdir -p "$event"
    $remove "$target"
    assert_eq "$(listed_processes)" '' "processes listed after $remove"
    refute test -e "$event"
done
mkdir "$event"
find "$event" -delete
refute test -e "$event"
