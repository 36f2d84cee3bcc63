#!/bin/sh
# Names that are only looked up do not pile up in the daemon.
# builds: plain
. "$TESTS/lib.sh"
. "$TESTS/stress.sh"

faulty_daemon_start -o allow_other
before=$(blocks)

# One event of the catalogue, in 8,192 mixes of letter case.
awk -v name=alignment-faults -v directory="$PMU/events/perf/" 'BEGIN {
    for (mix = 0; mix < 16384; mix++) {
        spelling = ""
        for (i = 0; i < length(name); i++) {
            letter = substr(name, i + 1, 1)
            spelling = spelling (int(mix / 2 ^ i) % 2 ? toupper(letter) : letter)
        }
        print directory spelling
    }
}' | sort -u | as-user 1000 xargs stat --cached=always -c '' >/dev/null
wait_until at_most $((before + 4000)) blocks

# One process, in 16,384 paddings of its number.
awk -v directory="$PMU/" 'BEGIN {
    for (mix = 0; mix < 16384; mix++) {
        padding = ""
        for (i = 0; i < 14; i++)
            padding = padding (int(mix / 2 ^ i) % 2 ? " " : "\t")
        print directory 1 padding
    }
}' | xargs -d '\n' stat --cached=always -c '' >/dev/null
wait_until at_most $((before + 4000)) blocks
