#!/bin/sh
# Long files arrive whole through the usual tools: many rows, and few rows that are very long.
. "$TESTS/monitoring.sh"
need busybox

same() {
    cmp expected copy || fail "$1 gave $(wc -c <copy) of the $(wc -c <expected) bytes of $file"
    rm copy
}

# check FILE LEAST_LINES
check() {
    file=$1
    dd if="$file" of=expected bs=1000 status=none
    assert_between "$(wc -l <expected)" "$2" 1000000 "lines of $file"
    for tool in cat 'busybox cat' 'tail -n +1' 'tail -n 1000000' 'tail -c 100000000' \
        'busybox tail -n 1000000'; do
        $tool "$file" >copy
        same "$tool"
        $tool "$file" | cat >copy
        same "$tool, into a pipe,"
    done
    for tool in cp 'busybox cp' install; do
        $tool "$file" copy
        same "$tool"
    done
    python3 -c 'import shutil, sys; shutil.copyfile(sys.argv[1], "copy")' "$file"
    same shutil.copyfile
    python3 -c 'import sys; open("copy", "wb").write(open(sys.argv[1], "rb").read())' "$file"
    same "Python's read"
    for tool in 'tail -n 2' 'tail -c 100' 'busybox tail -n 2' 'busybox tail -c 100' 'wc -l' 'wc -c' \
        'busybox wc -c' tac; do
        assert_eq "$($tool <"$file" | cksum)" "$($tool <expected | cksum)" "$tool of $file"
    done
}

daemon_start
# Stopped, so that the text stands still. Every byte of the path takes four or five in the files.
part=$(head -c 250 /dev/zero | tr '\0' '\377')
cgroup_make "$part/$part/$part/$part/$part/$part/$part/$part"
mkdir "$CGROUP_TARGET/@os:stopped" "$CGROUP_TARGET/@os:stopped:tag=b"
for name in stat stat.json metrics.prom; do
    check "$PMU/$name" 8
done
rmdir "$CGROUP_TARGET"

workload_start
tell "$PID" threads 300
mkdir "$PMU/$PID/@os:stopped"
check "$PMU/$PID/@os:stopped/parts" 1204
seq 3000 | sed "s|^|$PMU/thread/$PID/cs:stopped:tag=|" | xargs mkdir
for name in stat stat.json metrics.prom "thread/$PID/summary"; do
    check "$PMU/$name" 3000
done
