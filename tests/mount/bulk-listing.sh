#!/bin/sh
# While entries come and go, listings and bulk files skip and repeat nothing that stayed.
# builds: plain asan tsan
. "$TESTS/monitoring.sh"

daemon_start
cgroup_make many
workload_start
tell "$PID" threads 200
python3 - "$PMU" "$PID" "$CGROUP" "$CGROUP_TARGET" <<'END'
import collections, concurrent.futures, os, sys

pmu, pid, cgroup, cgroup_target = sys.argv[1:]
padding = "x" * 200


def check(directory, names, make):
    """Every other name stays. The rest go and return, between two reads of one listing."""
    for name in names:
        make(name)
    staying, passing = names[::2], names[1::2]

    def churn():
        for name in passing:
            os.rmdir(f"{directory}/{name}")
        for name in passing[::2]:
            make(name)

    def assert_once(seen):
        counts = collections.Counter(seen)
        assert all(counts[name] == 1 for name in staying), directory
        assert max(counts.values()) == 1, directory

    entries = os.scandir(directory)
    seen = [next(entries).name]
    churn()
    assert_once(seen + [entry.name for entry in entries])

    for name in passing[1::2]:
        make(name)
    with concurrent.futures.ThreadPoolExecutor() as pool:
        churning = pool.submit(churn)
        while not churning.done():
            assert_once(os.listdir(directory))
            with open(f"{pmu}/stat") as stat:
                rows = ["/".join([pmu] + line.split("\t")[:2]) for line in stat]
            assert_once(row[len(directory) + 1:].split("/")[0] for row in rows
                        if row.startswith(directory + "/"))
        churning.result()


def make_cgroup_event(name):
    os.makedirs(f"{cgroup}/{name}", exist_ok=True)
    os.mkdir(f"{cgroup_target}/{name}/cs")


check(f"{pmu}/thread", os.listdir(f"/proc/{pid}/task"), lambda tid: os.mkdir(f"{pmu}/thread/{tid}/cs"))
check(cgroup_target, [f"{padding}{n}" for n in range(200)], make_cgroup_event)
alone = os.getppid()
check(f"{pmu}/{alone}", [f"cs:tag={padding}{n}" for n in range(600)],
      lambda name: os.mkdir(f"{pmu}/{alone}/{name}"))
END
