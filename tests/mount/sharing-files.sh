#!/bin/sh
# Who may list, read, control and remove an event: its maker and root all, readers its counts.
. "$TESTS/lib.sh"
. "$TESTS/sharing.sh"

uid_of() {
    "$1" id -u
}

# level CALLER OWNER
level() {
    case $1 in
    root | "$2") echo full ;;
    reader) echo counts ;;
    *) echo none ;;
    esac
}

# check_file CALLER LEVEL FILE
check_file() {
    case $2:${3##*/} in
    full:stream) assert "$1" dd if="$3" count=0 status=none ;;
    full:* | counts:count | counts:scaled | counts:ratios | counts:stat)
        assert "$1" cat "$3" >/dev/null
        ;;
    counts:*) assert_errno EACCES "$1" cat "$3" ;;
    none:*) assert_errno ENOENT "$1" cat "$3" ;;
    esac
}

# check_event CALLER LEVEL EVENT
check_event() {
    for file in $files; do
        check_file "$1" "$2" "$file"
    done
    listed=$("$1" ls "$target" | grep -cxF "${3##*/}" || :)
    case $2 in
    full)
        assert write_as "$1" "$3" start
        assert_eq "$listed" 1 "$1's listing"
        return
        ;;
    counts) error=EACCES && assert_eq "$listed" 1 "$1's listing" ;;
    none) error=ENOENT && assert_eq "$listed" 0 "$1's listing" ;;
    esac
    assert_errno "$error" write_as "$1" "$3" stop
    assert_errno "$error" "$1" rmdir "$3"
    refute "$1" rm -r "$3" 2>/dev/null
    write_as "$1" "$target" stop
    "$1" rmdir "$target"
    assert_eq "$(rows "$target/stat" | cut -f 7 | sort -u)" counting "the state after $1's tries"
}

daemon_start -o $SHARED
for owner in alice powerless root; do
    case $owner in
    powerless) workload_start no-caps ;;
    *) workload_start as-user 1000 ;;
    esac
    target=$PMU/$PID
    for name in page-faults:period=1+task-clock "$WATCH:period=1"; do
        event=$target/$name
        $owner mkdir "$event"
        assert_eq "$(stat -c %u "$event")" "$(uid_of $owner)" "the owner of $name"
        files="$(find "$event" -type f) $(find "$event" -name profile | sed 's/profile$/stream/')"
        for caller in $CALLERS; do
            case $caller:$name in
            reader:mem:*) check_event reader none "$event" ;;
            *) check_event "$caller" "$(level "$caller" $owner)" "$event" ;;
            esac
        done
        $owner rm -r "$event"
    done
done

# A target's control and rmdir reach the caller's own events; root's rmdir reaches all.
alice mkdir "$target/$WATCH:tag=alice"
mkdir "$target/$WATCH:tag=root"
write_as root "$target" stop
tell "$PID" write 7
assert_eq "$(alice cat "$target/$WATCH:tag=alice/count")" 7
assert_file "$target/$WATCH:tag=root/count" 0
assert_errno EEXIST alice mkdir "$target/$WATCH:tag=root"
assert_refusal alice EEXIST name-taken
alice rmdir "$target"
assert_eq "$(rows "$PMU/stat" | cut -f 2)" "$WATCH:tag=root"
alice mkdir "$target/page-faults"
rmdir "$target"
assert_eq "$(rows "$PMU/stat")" ''

# Readers get every event but breakpoints in the bulk files, by their primary group too.
alice mkdir "$target/page-faults" "$target/task-clock+$WATCH"
refute mkdir "$target/breakpoint::config1=$ADDRESS" "$target/MEM:$ADDRESS:bad" 2>/dev/null
for file in stat stat.json metrics.prom "$PID/stat" "$PID/summary"; do
    as-user 1003:2000 cat "$PMU/$file" >text
    assert_grep page-faults text
    refute_grep "$ADDRESS" text
done
mount_tracefs
if [ -d /sys/kernel/tracing/events/kmem/kfree ]; then
    mkdir "$target/kmem:kfree"
    assert reader cat "$target/kmem:kfree/count" >/dev/null
fi
