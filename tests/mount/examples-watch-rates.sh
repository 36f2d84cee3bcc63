#!/bin/sh
# examples/watch-rates gives events a second: a CPU's clock counts 10^9 of them.
. "$TESTS/monitoring.sh"
two_cpus

daemon_start
workload_start
mkdir "$PMU/cpu/$CPU_A/cpu-clock" "$PMU/$PID/$WATCH"
refute mkdir "$PMU/$PID/no-such-event"
tell "$PID" write 1000
"$SOURCE/examples/watch-rates" "$PMU" 3 >rates
assert_eq "$(grep -c "^ *0/s  $PID/$WATCH\$" rates)" 3 "rates of a process that sleeps"
# The median, since a busy machine can put time between the clock and the counts of one round.
assert_near "$(sed -n "s|/s  cpu/$CPU_A/cpu-clock\$||p" rates | sort -n | sed -n '2s/ //gp')" 1e9 20
refute_grep no-such-event rates
refute "$SOURCE/examples/watch-rates" "$PMU/missing" 1
