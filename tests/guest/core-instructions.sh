#!/bin/sh
# A loop of known length gives its number of instructions, under each kind of name.
# icount: 1
. "$TESTS/lib.sh"

daemon_start
workload_start
target=$PMU/$PID
names='instructions:u inst_retired:u arm_ac57::INST_RETIRED:u r08:u'
for name in $names cycles:u; do
    mkdir "$target/$name"
done
child=$(tell "$PID" child)
tell "$PID" loop 1
tell "$child" loop 1

# Taking a command costs some hundreds of instructions.
control "$target" reset
tell "$PID" loop 30000000
tell "$child" loop 20000000
for name in $names; do
    assert_between "$(cat "$target/$name/count")" 100000000 100005000 "$name"
    assert_file "$target/$name/scaled" "$(cat "$target/$name/count")"
done
assert_between "$(cat "$target/cycles:u/count")" 200000000 200010000 "cycles, at two an instruction"

# From exec to exit, loader included, as perf counts it. The two environments differ a little.
sh -c 'mkdir "$1/$$/instructions:u:onexec" && exec workload loop 1' wrapper "$PMU" &
wait $!
assert_near "$(cat "$PMU/$!/instructions:u:onexec/count")" \
    "$(perf_count instructions:u workload loop 1)" 2 "instructions of a whole command"
