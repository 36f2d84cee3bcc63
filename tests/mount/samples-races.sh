#!/bin/sh
# Reads, resets and removals meet while processes come and go, and everything is given back.
# builds: plain asan tsan
. "$TESTS/lib.sh"
. "$TESTS/samples-lib.sh"

# keep_doing COMMAND...: in the background, until the file `enough` exists
keep_doing() {
    while [ ! -e enough ]; do
        "$@"
    done &
    loops="$loops $!"
}

check_files() {
    for file in profile folded flame.svg; do
        cat "$1/$file" >/dev/null
    done
    rows "$1/samples" | sort -c -s -n -k 1,1
}

come_and_go() {
    mkdir "$1"
    timeout 0.1 cat "$1/stream" >/dev/null || :
    rmdir "$1"
}

reset_soon() {
    sleep 0.2
    control "$1" reset
}

daemon_start -o keep=3000
# The first sampling event leaves the descriptor that waits for all rings.
expected=$(($(descriptors "$DAEMON") + 1))

cat >script <<END
while [ ! -e enough ]; do
    profiled split 5 fork library "$PROGRAMS/libprofiled-alpha.so" 5 jit '' 2 exec true
done
END
paused profiled stop exec sh script
event=$PMU/$PID/cpu-clock:freq=2999:stack
mkdir "$event" "$event:tag=reset"
loops=
keep_doing check_files "$event"
keep_doing check_files "$event:tag=reset"
keep_doing reset_soon "$event:tag=reset"
keep_doing come_and_go "$event:tag=brief"
cat "$event:tag=reset/stream" >/dev/null &
reader=$!
kill -CONT "$PID"
has_samples() {
    [ "$(field "$event/info" samples)" -gt 5000 ]
}
PATIENCE=90 wait_until has_samples
kill -STOP "$PID"
touch enough
for loop in $loops; do
    wait "$loop"
done
run_out
wait $reader

wait_state "$event" exited
assert_covers "$event"
assert_covers "$event:tag=reset"
assert_named "$event" heavy
assert_named "$event" alpha
wait_until prints 1 helper_count
rmdir "$PMU/$PID"
wait_until prints "$expected" descriptors "$DAEMON"
