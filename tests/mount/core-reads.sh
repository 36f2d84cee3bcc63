#!/bin/sh
# A read from offset 0 takes a fresh value, and the rest of it sees the same text.
. "$TESTS/lib.sh"

daemon_start
workload_start
event=$PMU/$PID/$WATCH
mkdir "$event"
tell "$PID" write 9999

# Every digit changes between one byte and the next.
exec 3<"$event/count"
for _ in 1 2 3 4 5 6; do
    dd bs=1 count=1 status=none <&3
    tell "$PID" write 1112
done >bytes
echo 9999 | cmp - bytes

python3 - "$event" "$PID" <<'END'
import os, subprocess, sys

event, pid = sys.argv[1:]
first, second = (os.open(event + "/count", os.O_RDONLY) for _ in range(2))
with open(event + "/control", "w") as control:
    control.write("reset")
assert os.pread(second, 1, 0) == b"0"
for total in range(100, 600, 100):
    subprocess.run(["workload", "tell", pid, "write", "100"], check=True)
    assert os.pread(first, 64, 0) == b"%d\n" % total
    assert os.pread(first, 64, 4) == b""
assert os.pread(second, 64, 1) == b"\n"
assert os.read(first, 64) == b"500\n"
subprocess.run(["workload", "tell", pid, "write", "1"], check=True)
os.lseek(first, 0, os.SEEK_SET)
assert os.read(first, 64) == b"501\n"
END

read -r value <"$event/count"
assert_eq "$value" 501
assert_eq "$(awk 1 "$event/count") $(tail -n 1 "$event/count") $(wc -c <"$event/count")" '501 501 4'

# A file that stays open after rmdir gives an error, and no number.
exec 3<"$event/count"
rmdir "$event"
refute cat <&3
