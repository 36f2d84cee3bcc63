#!/bin/sh
# Names come from each kind of object, as it was mapped when the sample was taken.
# builds: plain asan tsan
. "$TESTS/lib.sh"
. "$TESTS/samples-lib.sh"

need strip objcopy readelf
daemon_start -o allow_other
alpha=$PROGRAMS/libprofiled-alpha.so
omega=$PROGRAMS/libprofiled-omega.so

# profile COMMAND...: samples it from its first stop to its end; sets event
profile() {
    paused "$@"
    event=$PMU/$PID/$CLOCK
    mkdir "$event"
    run_out
}

echo "C++, Rust and the vDSO"
profile profiled stop names 400 vdso 400
assert_named "$event" 'shapes::Box<int>::volume'
assert_named "$event" shapes::circle::area
assert_named "$event" shapes::square::area
assert_named "$event" '.*' '.vdso.'
assert_grep '	(__vdso_|__kernel_)?clock_get(time|res)	\[vdso\]$' "$event/profile"

echo "two libraries, loaded one after the other at one address"
profile profiled stop library "$alpha" 200 library "$omega" 200
assert_named "$event" alpha "$alpha"
assert_named "$event" omega "$omega"
assert_eq "$(rows "$event/samples" | cut -f 7 | grep -Eo '^(alpha|omega)' | uniq | xargs)" "alpha omega"
assert_grep 'main;.*repeat;neighbour;omega ' "$event/folded"

echo "fork and exec"
profile profiled stop library "$alpha" 100 fork split 200 exec workload spin 200
assert_named "$event" heavy "$PROGRAMS/profiled"
assert_named "$event" loop "$PROGRAMS/workload"
assert_eq "$(samples_in "$event" '.*' '.unknown.')" 0 "samples in no mapping"

echo "a stripped library"
strip -o stripped.so "$alpha"
profile profiled stop library ./stripped.so 200
assert_named "$event" 'stripped.so.0x[0-9a-f]+' "$SCRATCH/stripped.so"
assert_between "$(samples_in "$event" neighbour)" 0 2 "samples under the neighbour's name"

echo "its debug file, by build id, and another library's under that id"
id=$(readelf -n "$alpha" | sed -n 's/.*Build ID: \(..\)/\1\//p')
mkdir -p debug/.build-id/"${id%/*}" debug-parent/debug
mount -t overlay -o ro,lowerdir=debug-parent:/usr/lib overlay /usr/lib 2>/dev/null ||
    [ -d /usr/lib/debug ] || skip "there is no /usr/lib/debug to mount over"
mount --bind debug /usr/lib/debug
objcopy --only-keep-debug "$alpha" "debug/.build-id/$id.debug"
profile profiled stop library ./stripped.so 200
assert_named "$event" alpha "$SCRATCH/stripped.so"
objcopy --only-keep-debug "$omega" "debug/.build-id/$id.debug"
profile profiled stop library ./stripped.so 200
assert_named "$event" 'stripped.so.0x[0-9a-f]+'

echo "its debug file by .gnu_debuglink, with a build id and with only a checksum"
rm "debug/.build-id/$id.debug"
mkdir -p .debug "debug$SCRATCH"
# assert_linked SYMBOL: the name that the hot code of linked.so gets
assert_linked() {
    profile profiled stop library ./linked.so 150
    assert_named "$event" "$1" "$SCRATCH/linked.so"
}
for section in .no-such-section .note.gnu.build-id; do
    objcopy -R $section --only-keep-debug "$alpha" right
    objcopy -R $section --only-keep-debug "$omega" wrong
    cp right symbols
    objcopy -R $section --add-gnu-debuglink=symbols stripped.so linked.so
    assert_linked alpha
    cp wrong symbols
    assert_linked 'linked.so.0x[0-9a-f]+'
    for directory in .debug "debug$SCRATCH"; do
        cp right "$directory/symbols"
        assert_linked alpha
        rm "$directory/symbols"
    done
    cp right .debug/linked.so
    objcopy -R $section --add-gnu-debuglink=.debug/linked.so stripped.so linked.so
    assert_linked alpha
done

echo "generated code, whose map comes late, and whose memory is used again"
paused profiled stop jit '' 200 stop jit 'first version' 0 stop
event=$PMU/$PID/$CLOCK
mkdir "$event"
step
assert_named "$event" '.jit..0x[0-9a-f]+' '.jit.'
step
assert_named "$event" 'first version' '.jit.'
run_out
rm "/tmp/perf-$PID.map"
profile profiled jit old 0 stop jit new 200
assert_named "$event" new '.jit.'
rm "/tmp/perf-$PID.map"

echo "another mount and pid namespace, with another file at the same path"
mkdir inside
cp "$omega" inside/library.so
cat >container <<END
mount -t tmpfs inside inside
cp "$alpha" inside/library.so
cp "$PROGRAMS/profiled" inside
cd inside
mount -c -t tmpfs tmp /tmp
./profiled jit contained 200 split 200
END
profile profiled stop exec unshare --mount --pid --fork sh -e container
assert_named "$event" contained '.jit.'
assert_named "$event" heavy "$SCRATCH/inside/profiled"
sed -i -e '/tmpfs tmp/d' -e '$c ./profiled library ./library.so 200' container
profile profiled stop exec unshare --mount sh -e container
assert_named "$event" alpha "$SCRATCH/inside/library.so"

echo "a process whose first thread has exited"
workload_start
thread=$(tell "$PID" thread)
tell "$PID" leave
wait_until ended "$PID"
mkdir "$PMU/$PID/$CLOCK"
tell "$thread" spin 200
assert_named "$PMU/$PID/$CLOCK" loop "$PROGRAMS/workload"

echo "the kernel"
if grep -q '^0*[1-9a-f].* T ' /proc/kallsyms; then
    workload_start
    event=$PMU/$PID/cpu-clock:freq=999:stack
    mkdir "$event"
    tell "$PID" getppid 3000000
    assert_named "$event" '[a-zA-Z_][a-zA-Z0-9_.]*' '.kernel.'
    assert_grep 'syscall;.*sys_getppid' "$event/folded"
fi

echo "an ordinary user's own event"
paused as-user 1000 profiled stop split 200
as-user 1000 mkdir "$PMU/$PID/$CLOCK"
run_out
assert_named "$PMU/$PID/$CLOCK" heavy "$PROGRAMS/profiled"

echo "a process that is moved into a cgroup, having exec'd outside it"
cgroup_make moved
workload_start
mkdir "$CGROUP_TARGET/$CLOCK"
tell "$PID" exec profiled stop split 200
wait_until stopped "$PID"
echo "$PID" >"$CGROUP/cgroup.procs"
run_out
assert_named "$CGROUP_TARGET/$CLOCK" heavy "$PROGRAMS/profiled"
