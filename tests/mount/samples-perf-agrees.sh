#!/bin/sh
# On a program that is not ours, the ten hottest functions are the ones that perf report finds.
# builds: plain
. "$TESTS/lib.sh"
. "$TESTS/samples-lib.sh"

need perf perl
daemon_start
cat >job.pl <<'END'
my %seen;
for my $round (1 .. 120) {
    my @words = map { sprintf "%x", $_ * 2654435761 % 1000003 } 1 .. 50000;
    $seen{$_} += /^(\d+)[a-f]/ ? length $1 : 1 for sort @words;
}
END

# Both sample the same run.
paused profiled stop exec perl job.pl
event=$PMU/$PID/cpu-clock:u:freq=4999
mkdir "$event"
mkfifo order answer
HOME=$SCRATCH perf record -q -N -D -1 --control fifo:order,answer -e cpu-clock:u -F 4001 -p "$PID" &
recorder=$!
echo enable >order
read -r _ <answer
run_out
wait $recorder

# Each tool has its own way to show an address with no name, and they name different PLT entries.
HOME=$SCRATCH perf report --stdio -q --sort symbol -t "$TAB" 2>/dev/null |
    awk '$3 !~ /^0x|@plt/ && NF { sub(/@.*/, "", $3); print $3, $1 + 0 }' >theirs
awk -F "$TAB" '$3 !~ /\+0x|@plt/ { print $3, $1 }' "$event/profile" >ours
head theirs ours

# top_ten_agree ONE OTHER: each of one's ten has the same share in the other. The two take different
# samples, so they may differ by five standard deviations, and a little for rounding.
top_ten_agree() {
    head "$1" | awk -v samples="$(field "$event/info" samples)" '
        NR == FNR { share[$1] += $2; next }
        { found++; slack = 0.1 + 5 * sqrt($2 * (100 - $2) * (1 + 4999 / 4001) / samples) }
        !($1 in share) || ($2 - share[$1]) ^ 2 > slack ^ 2 { print "differs:", $0; bad = 1 }
        END { exit bad || found != 10 }' "$2" -
}
assert top_ten_agree theirs ours
assert top_ten_agree ours theirs
