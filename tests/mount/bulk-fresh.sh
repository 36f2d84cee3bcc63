#!/bin/sh
# Bulk files skip the reads of a task that has not run, and still give exact counts: after sleeps,
# wake-ups, forks, execs, stops and resets, in a seeded random order.
. "$TESTS/monitoring.sh"

daemon_start
workload_start
python3 - "$PMU" "$PID" "$WATCH" <<'END'
import json, os, random, re, subprocess, sys

pmu, pid, watch = sys.argv[1:]
random.seed(4)
target = f"{pmu}/{pid}"
tasks = {pid: "thread"}
# A process has four breakpoint slots, so the first events, which the others rely on, are of any kind.
kinds = [watch] * 4 + ["cs", "cs:nofork", "cs:onexec", "cs:stopped", "@os", "cpu-clock:freq=9"]
events = {}


def tell(task, *words):
    return subprocess.check_output(["workload", "tell", task, *words], text=True).strip()


def make(serial):
    kind = random.choice(kinds)
    name = f"{kind}:tag={serial}"
    if len(events) < 6 and (kind != watch or len(watches()) < 3):
        os.mkdir(f"{target}/{name}")
        events[name] = {"count": 0, "on": True, "tasks": {t for t in tasks if tasks[t] == "thread"}}


def watches():
    return [name for name in events if name.startswith(watch)]


def remove(_):
    if events:
        name = random.choice(list(events))
        os.rmdir(f"{target}/{name}")
        del events[name]


def control(_):
    names = [name for name in events if "onexec" not in name]
    if names:
        name, word = random.choice(names), random.choice(["stop", "start", "start", "reset"])
        with open(f"{target}/{name}/control", "w") as file:
            file.write(word)
        events[name].update({"count": 0} if word == "reset" else {"on": word == "start"})


def write(_):
    task, times = random.choice(list(tasks)), random.randint(1, 9)
    tell(task, random.choice(["write", "fork"]), str(times))
    for event in events.values():
        event["count"] += times * (event["on"] and task in event["tasks"])


def spawn(_):
    if len(tasks) < 6:
        parent, how = random.choice(list(tasks)), random.choice(["thread", "child"])
        task = tell(parent, how)
        tasks[task] = how if tasks[parent] == "thread" else "child"
        for event in events.values():
            if parent in event["tasks"]:
                event["tasks"].add(task)


def counts(file):
    with open(file) as opened:
        text = opened.read()
    if file.endswith("json"):
        return {row["event"]: row["count"] for row in json.loads(text)}
    pattern = r'^pmufs_events_total.*event="(.*?)".* (\d+)$' if file.endswith("prom") else \
        r"^\d+\t(.*?)\t(\d+)"
    return {name: int(count) for name, count in re.findall(pattern, text, re.M)}


checked = 0
for serial in range(1500):
    step = random.choice([make, make, remove, control, write, write, write, spawn])
    step(serial)
    if random.random() < 0.7:
        file = random.choice([pmu, target]) + "/" + random.choice(["stat", "stat.json", "metrics.prom"])
        seen = counts(file)
        for name in watches():
            assert seen[name] == events[name]["count"], (serial, step, file, name, seen, events)
            checked += 1
assert checked > 500, checked
END

# The kernel drops a task's events at an exec that leaves it undumpable. Its child keeps the first
# event alive, which must not then be taken for a sign that the task has not run.
workload_start
mkdir "$PMU/$PID/cs"
tell "$PID" child >/dev/null
tell "$PID" exec /usr/bin/setpriv --egid 1000 --keep-groups "$PROGRAMS/workload" serve
wait_until workload tell "$PID" sleep 0 2>/dev/null
mkdir "$PMU/$PID/$WATCH"
for total in 1 2 3; do
    tell "$PID" write 1
    assert_eq "$(cell "$PMU/$PID/stat" "$WATCH" 3)" $total "writes after an exec that dropped events"
done
