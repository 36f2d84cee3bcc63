#!/bin/sh
# Long files arrive whole through BusyBox's tools, whose cat and cp try sendfile, on this kernel too.
. "$TESTS/monitoring.sh"

daemon_start
workload_start
# shellcheck disable=SC2046 # one word an event
(cd "$PMU/$PID" && mkdir $(seq 400 | sed "s/^/cs:tag=$(printf %0200d 0)/"))
for file in "$PMU/stat" "$PMU/stat.json" "$PMU/metrics.prom" "$PMU/$PID/summary"; do
    dd if="$file" of=expected bs=1000 2>/dev/null
    assert_between "$(wc -l <expected)" 400 2000 "lines of $file"
    cat "$file" >copy
    cmp expected copy
    # shellcheck disable=SC2002 # into a pipe, cat takes another path
    cat "$file" | cmp expected -
    cp "$file" copied
    cmp expected copied
    rm copied
    assert_eq "$(tail -n 2 "$file")" "$(tail -n 2 expected)" "tail of $file"
    assert_eq "$(tail -c 100 "$file")" "$(tail -c 100 expected)" "tail -c of $file"
    assert_eq "$(wc -l -c <"$file")" "$(wc -l -c <expected)" "wc of $file"
done
