#!/bin/sh
# Samples of cycles show a program's 75% and 25%, at a fixed period and at a frequency.
. "$TESTS/lib.sh"
. "$TESTS/samples-lib.sh"

daemon_start
# One event at a time, since only one counter can sample this fast.
for modifiers in period=200000 freq=2000; do
    for kind in process system; do
        paused profiled stop split 400
        event=$PMU/$PID/cycles:$modifiers:stack
        [ $kind = process ] || event=$PMU/system/${event##*/}
        mkdir "$event"
        run_out
        assert_split "$event"
        assert_grep 'main;repeat;outer;heavy [0-9]+$' "$event/folded"
        [ $kind = system ] ||
            assert_between "$(head -n 1 "$event/profile" | cut -f 1)" 72 78 "heavy's percentage"
        rmdir "$event"
    done
done
