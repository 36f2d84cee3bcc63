#!/bin/sh
# Names of each kind open the right event, and info says which.
. "$TESTS/lib.sh"

daemon_start
workload_start
tell "$PID" touch 1 spin 1
target=$PMU/$PID
fault_names='page-faults faults PAGE-FAULTS PERF_COUNT_SW_PAGE_FAULTS perf::page-faults
    page-faults:u page-faults:uk page-faults:tag=mine'
for name in $fault_names page-faults:k task-clock cs alignment-faults "mem:$ADDRESS:rw:len=8"; do
    mkdir "$target/$name"
done
tell "$PID" touch 1000 spin 200 sleep 1 write 7

for name in $fault_names; do
    assert_between "$(cat "$target/$name/count")" 1000 1010 "$name"
    assert_field "$target/$name/info" event "$name"
    assert_field "$target/$name/info" type 1
    assert_field "$target/$name/info" config 0x2
done
assert_between "$(cat "$target/page-faults:k/count")" 0 10 "faults in the kernel"
assert_between "$(cat "$target/task-clock/count")" 190e6 1e12 task-clock
assert_between "$(cat "$target/cs/count")" 1 1e6 "context switches"
assert_file "$target/alignment-faults/count" 0
assert_file "$target/mem:$ADDRESS:rw:len=8/count" 7

assert_field "$target/page-faults/info" mode all
assert_field "$target/page-faults:uk/info" mode all
assert_field "$target/page-faults:u/info" mode user
assert_field "$target/page-faults:k/info" mode kernel
assert_field "$target/page-faults/info" owner 0
for key in event resolved state type config config1 config2 precise mode unit enabled_ns running_ns; do
    assert_grep "^$key:" "$target/page-faults/info"
done

# The directory keeps the name as it was typed.
ls "$target" >listing
assert_grep '^PAGE-FAULTS$' listing

# A raw code is passed on as it is, whether or not this machine has a PMU to take it.
mkdir "$target/r01c2" 2>/dev/null || assert_cause "$target/r01c2" no-pmu
assert_field "$target/r01c2/info" type 4
assert_field "$target/r01c2/info" config 0x1c2
