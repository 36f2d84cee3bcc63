#!/bin/sh
# stream gives every sample from its opening on, waits without holding a worker, and ends.
# builds: plain asan tsan
. "$TESTS/lib.sh"
. "$TESTS/samples-lib.sh"

has_rows() {
    [ "$(rows "$1" | wc -l)" -eq "$2" ]
}

daemon_start -o keep=5000
workload_start
event=$PMU/$PID/$WATCH:period=1
mkdir "$event"
tell "$PID" write 7

echo "O_NONBLOCK, poll and small reads"
python3 - "$event/stream" "$PID" <<'END'
import os, select, subprocess, sys
stream = os.open(sys.argv[1], os.O_RDONLY | os.O_NONBLOCK)
poll = select.poll()
poll.register(stream, select.POLLIN)
def read(size):
    try:
        return os.read(stream, size)
    except BlockingIOError:
        return None
assert read(4096) is None and not poll.poll(100)
subprocess.run(['workload', 'tell', sys.argv[2], 'write', '3'], check=True)
text = b''
while text.count(b'\n') < 3:
    assert poll.poll(30000)
    text += read(5)
assert read(4096) is None and not poll.poll(100)
assert [line.count(b'\t') for line in text.splitlines()] == [10] * 3, text
END

echo "a read that waits gets the lines that a poll of the same descriptor has fetched"
python3 - "$event/stream" "$PID" <<'END'
import concurrent.futures, os, select, subprocess, sys
stream = os.open(sys.argv[1], os.O_RDONLY)
reader = concurrent.futures.ThreadPoolExecutor()
for _ in range(20):
    line = reader.submit(os.read, stream, 4096)
    subprocess.run(['workload', 'tell', sys.argv[2], 'write', '1'], check=True)
    while not line.done() and not select.select([stream], [], [], 0)[0]:
        pass
    if not concurrent.futures.wait([line], 30).done:
        os._exit(1)
END

echo "neither O_NONBLOCK nor poll waits for a symbol table"
first=$PID
paused profiled stop split 20 stop names 100 stop
mkdir "$PMU/$PID/$CLOCK"
step
cat "$PMU/$PID/$CLOCK/profile" >/dev/null
parser=$(pgrep -n -u 65534 -x pmufs-helper)
cgroup_make frozen
echo "$parser" >"$CGROUP/cgroup.procs"
echo 1 >"$CGROUP/cgroup.freeze"
wait_until grep -q 'frozen 1' "$CGROUP/cgroup.events"
exec 3<"$PMU/$PID/$CLOCK/stream"
step
python3 - "$CGROUP/cgroup.freeze" <<'END'
import os, select, sys
os.set_blocking(3, False)
try:
    sys.exit(os.read(3, 4096))
except BlockingIOError:
    assert not select.select([3], [], [], 0.05)[0]
with open(sys.argv[1], 'w') as freeze:
    freeze.write('0')
text = b''
while b'shapes::' not in text:
    assert select.select([3], [], [], 30)[0]
    text += os.read(3, 1 << 20)
END
exec 3<&-
refute ended "$parser"
rmdir "$PMU/$PID"
PID=$first

echo "Ctrl-C"
status=0
timeout -s INT --preserve-status 0.3 cat "$event/stream" || status=$?
assert_eq $status 130 "the status of an interrupted cat"

echo "100 readers wait, and each gets the lines of the samples file"
control "$event" reset
readers=
for number in $(seq 100); do
    exec 3<"$event/stream"
    cat <&3 >"copy-$number" &
    readers="$readers $!"
done
exec 3<&-
few_threads() {
    [ "$(field "/proc/$DAEMON/status" Threads)" -lt 20 ]
}
assert_file "$event/count" 0
wait_until few_threads
tell "$PID" write 1000
assert_file "$event/count" 1000
rows "$event/samples" >expected
assert has_rows expected 1000
for number in $(seq 100); do
    wait_until cmp -s expected "copy-$number"
done

echo "rmdir ends them"
rmdir "$event"
for reader in $readers; do
    wait "$reader"
done

echo "a reader that falls behind is told what it has lost, and the target's exit ends it"
mkdir "$event"
exec 3<"$event/stream"
tell "$PID" write 12000
workload_end "$PID"
cat <&3 >late
assert_eq "$(head -n 1 late)" '# lost 7000' "the first line"
assert has_rows late 5000
assert_eq "$(missing "$event/samples" dropped)" 7000 "dropped samples"
rows "$event/samples" >expected
rows late | cmp expected -
assert_covers "$event"
assert_file "$event/stream" ''
