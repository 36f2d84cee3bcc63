#!/bin/sh
# Names of processes, cgroups and events stay text in every format, and different names stay different.
. "$TESTS/monitoring.sh"
need promtool

daemon_start
cgroup_make names
python3 - "$PMU" "$CGROUP" "$CGROUP_TARGET" <<'END'
import json, os, re, subprocess, sys

pmu, cgroup, cgroup_target = map(os.fsencode, sys.argv[1:])
names = [b'a"b', b"a\tb", b"a\nb", b"a\\nb", b"a\\", b"\xff", b"\xfe", b"\xef\xbf\xbdff", b"\\xff",
         b"\xc3", b"\xed\xa0\x80", "é漢😀".encode(), b"\x1b[2J\r", b'"} 1\nx{a="', b"%s%n", b"# x",
         b" ", b"\xe2\x80\xa8"]
# The kernel allows no newline in the name of a cgroup.
cgroups = [name for name in names if b"\n" not in name]


def read(*path):
    with open(b"/".join(path), "rb") as file:
        return file.read().decode()


def from_field(text):
    plain = {b"t": b"\t", b"n": b"\n", b"\\": b"\\"}
    return re.sub(rb"\\(x..|.)", lambda m: plain.get(m[1]) or bytes.fromhex(m[1][1:].decode()),
                  text.encode())


def from_unicode(text):
    return re.sub(rb"\xef\xbf\xbd(..)", lambda m: bytes.fromhex(m[1].decode()), text.encode())


def from_label(text):
    return from_unicode(re.sub(r"\\(.)", lambda m: "\n" if m[1] == "n" else m[1], text))


expected = {}
for name in cgroups:
    os.mkdir(cgroup + b"/" + name)
    os.mkdir(b"/".join([cgroup_target, name, b"cs"]))
    expected[cgroup_target[len(pmu) + 1:] + b"/" + name, b"cs"] = None
for name in names:
    os.symlink("/bin/sleep", name)
    target = b"%d" % subprocess.Popen([b"./" + name, "1000"]).pid
    try:
        os.mkdir(b"/".join([pmu, target, name]))
        sys.exit(f"{name} is an event")
    except OSError:
        expected[target, name] = name
assert set(os.listdir(cgroup_target)) >= set(cgroups)

rows = [line.split("\t") for line in read(pmu, b"stat").splitlines()[1:]]
assert all(len(row) == 9 for row in rows), rows
assert [(from_field(row[0]), from_field(row[1])) for row in rows] == list(expected), rows

rows = json.loads(read(pmu, b"stat.json"))
assert [(from_unicode(row["target"]), from_unicode(row["event"])) for row in rows] == list(expected)

metrics = read(pmu, b"metrics.prom")
subprocess.run(["promtool", "check", "metrics"], input=metrics.encode(), check=True)
series = [{key: from_label(value) for key, value in re.findall(r'(\w+)="((?:[^"\\]|\\.)*)"', line)}
          for line in metrics.split("\n") if line.startswith("pmufs_event_up")]
assert {(s["target"], s["event"]): s.get("process") for s in series} == expected, series

for (target, event), process in expected.items():
    summary = read(pmu, target, b"summary")
    assert from_field(summary.splitlines()[0]) == target + (b" (%s)" % process if process else b"")
    for text in summary, read(pmu, target, event, b"error"), read(pmu, target, event, b"info"):
        assert not re.search("[\0-\t\v-\x1f\u2028]", text), text
    assert all(from_field(line).startswith(event + b": ") for line in summary.splitlines()[4:]), summary
END

# The first name that is exported stays, also where the oldest event was refused.
workload_start
mkdir "$PMU/$PID/no-such-event" "$PMU/$PID/cs" 2>/dev/null || :
assert_grep 'event="cs".*process="workload"' "$PMU/$PID/metrics.prom"
tell "$PID" name renamed
refute_grep renamed "$PMU/$PID/metrics.prom"
