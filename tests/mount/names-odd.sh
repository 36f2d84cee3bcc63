#!/bin/sh
# Any name gets a clear refusal and stays text; stray white space makes no difference.
. "$TESTS/lib.sh"

daemon_start
workload_start
target=$PMU/$PID
newline=$(printf '\nx')
newline=${newline%x}

for name in ' ' + @ : :: ... ..:.. ..::.. '{cs,faults}' '%s%n' "a${TAB}b" "x${newline}cause: forged" \
    "$(printf '\377\376')" "$(printf '%0255d' 0)" "$(printf 'cs+%.0s' $(seq 84))cs" mem:0x:w \
    r11112222333344445 cs:period=99999999999999999999 cs:H; do
    assert_errno EINVAL mkdir "$target/$name"
    assert_errno EINVAL cat "$target/$name/count"
    assert_field "$target/$name/error" errno '22 EINVAL'
    assert_grep '^fix: .' "$target/$name/error"
    refute_grep '^cause: (forged|unknown)$' "$target/$name/error"
    assert_eq "$(rows "$target/stat" | wc -l)" 1 "lines in stat"
    rmdir "$target/$name"
done

for name in "$WATCH$(printf '\r')" "$WATCH$newline" " $WATCH "; do
    mkdir "$target/$name"
    tell "$PID" write 7
    assert_file "$target/$name/count" 7
    rmdir "$target/$name"
done
