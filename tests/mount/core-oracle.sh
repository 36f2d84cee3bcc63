#!/bin/sh
# The workload does exactly what the other cases take it to do, as perf sees it.
# builds: plain
. "$TESTS/lib.sh"

assert_eq "$(perf_count "$WATCH" workload write 1000)" 1000
assert_eq "$(perf_count "$WATCH" workload threads 7 each 10 join fork 5 exec workload write 3)" 78
assert_eq "$(perf_count "$WATCH" workload threads 4 churn 0 sleep 20 calm each 2 touch 10 loop 10)" 8

workload_start
thread=$(tell "$PID" thread)
child=$(tell "$thread" child)
assert test -d "/proc/$PID/task/$thread"
assert_field "/proc/$child/status" PPid "$PID"
tell "$child" exec
tell "$child" name renamed
assert_file "/proc/$child/comm" renamed
workload_end "$child"

tell "$PID" leave
wait_until ended "$PID"
assert_eq "$(tell "$thread" threads 2000 each 1)" 2000
assert_field "/proc/$PID/status" Threads 2002
tell "$thread" exit
wait "$PID"
assert_errno ECONNREFUSED workload tell "$thread" write 1
