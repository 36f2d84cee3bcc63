#!/bin/sh
# Files that the target controls give it no way to crash or hang the daemon, or to read with its rights.
. "$TESTS/lib.sh"
. "$TESTS/samples-lib.sh"

daemon_start -o allow_other
workload_start
mkdir "$PMU/$PID/$WATCH:period=1"
other=$PMU/$PID/$WATCH:period=1

echo "perf maps that are no such thing"
for kind in fifo link bind device sparse foreign; do
    paused as-user 1000 profiled jit secret 0 stop jit '' 100
    map=/tmp/perf-$PID.map
    mv "$map" real.map
    event=$PMU/$PID/$CLOCK
    case $kind in
    fifo) mkfifo "$map" ;;
    link) ln -s "$SCRATCH/real.map" "$map" ;;
    bind) touch "$map" && mount --bind "$other/stream" "$map" ;;
    device) mknod "$map" c 1 5 ;;
    sparse) truncate -s 100G "$map" ;;
    foreign) install -o 1001 real.map "$map" ;;
    esac
    mkdir "$event"
    run_out
    assert_named "$event" '.jit..0x[0-9a-f]+'
    [ $kind != bind ] || umount -l "$map"
    rm "$map"
done

echo "a perf map inside the mount: the profile that is being read"
paused profiled stop jit '' 100 stop
event=$PMU/$PID/$CLOCK
mkdir "$event"
touch "/tmp/perf-$PID.map"
for file in profile info; do
    mount --bind "$event/$file" "/tmp/perf-$PID.map"
    [ $file != profile ] || step
    assert_named "$event" '.jit..0x[0-9a-f]+'
    umount -l "/tmp/perf-$PID.map"
done
rm "/tmp/perf-$PID.map"

echo "files that the event's owner may not read"
paused as-user 1000 profiled jit secret 0 stop jit '' 100
chown 0 "/tmp/perf-$PID.map"
chmod 600 "/tmp/perf-$PID.map"
as-user 1000 mkdir "$PMU/$PID/$CLOCK"
run_out
assert_named "$PMU/$PID/$CLOCK" '.jit..0x[0-9a-f]+'
rm "/tmp/perf-$PID.map"

echo "libraries that load, but whose section headers and symbols are damaged"
python3 - "$PROGRAMS/libprofiled-alpha.so" <<'END'
import random, struct, sys
whole = open(sys.argv[1], 'rb').read()
headers = struct.unpack_from('<Q', whole, 0x28)[0]
for seed in range(40):
    random.seed(seed)
    image = bytearray(whole)
    for _ in range(seed * 8):
        image[random.randrange(headers - 1500, len(image))] = random.choice([0, 1, 2, 0x7f, 0xff])
    if seed % 4 == 0:
        image[random.choice([0x28, 0x2f, 0x3a, 0x3c, 0x3d, 0x3e])] = random.choice([0, 0xff])
    open(f'damaged-{seed}.so', 'wb').write(image)
END
for library in damaged-*.so; do
    set -- "$@" library "./$library" 15
done
paused profiled stop "$@" split 200
event=$PMU/$PID/$CLOCK
mkdir "$event"
run_out
assert_named "$event" heavy
assert_named "$event" '.*' '.*damaged.*'
assert_covers "$event"

echo "the parser has no rights, and a stalled helper holds up nothing but its own names"
paused profiled stop split 100
bystander=$PID
paused as-user 1000 profiled stop split 200 stop library "$PROGRAMS/libprofiled-alpha.so" 10 stop
event=$PMU/$PID/$CLOCK
as-user 1000 mkdir "$event"
step
assert_named "$event" heavy
assert_eq "$(field "/proc/$(pgrep -n -x pmufs-helper)/status" Uid | cut -f 1)" 65534 "the parser's uid"
assert_eq "$(field "/proc/$(pgrep -n -x pmufs-helper)/status" CapPrm)" 0000000000000000 capabilities
opener=$(pgrep -n -u 1000 -x pmufs-helper)
cgroup_make frozen
echo "$opener" >"$CGROUP/cgroup.procs"
echo 1 >"$CGROUP/cgroup.freeze"
step
cat "$event/profile" >/dev/null &
reader=$!
PID=$bystander
mkdir "$PMU/$PID/$CLOCK"
run_out
assert_named "$PMU/$PID/$CLOCK" 'heavy|light'
control "$event" reset
assert_field "$event/info" samples 0
refute ended "$opener"
refute ended $reader
wait $reader
wait_until ended "$opener"

for uid in 1000 65534; do
    echo "a helper of user $uid that is killed is replaced"
    paused as-user 1000 profiled stop split 20 stop names 200 stop \
        library "$PROGRAMS/libprofiled-alpha.so" 200 stop
    event=$PMU/$PID/$CLOCK
    as-user 1000 mkdir "$event"
    step
    cat "$event/profile" >/dev/null
    kill -KILL "$(pgrep -n -u $uid -x pmufs-helper)"
    step
    assert_named "$event" shapes::circle::area
    step
    assert_named "$event" alpha
done
