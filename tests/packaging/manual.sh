#!/bin/sh
# The man pages render cleanly, lose nothing of their sources, and agree with --help and --version.
. "$TESTS/lib.sh"
need lowdown man

words() {
    grep -Eoh '[A-Za-z_]{4,}' "$@" | tr '[:upper:]' '[:lower:]' | sort -u
}

# renders SECTION PAGE...
renders() {
    section=$1
    shift
    LC_ALL=C.UTF-8 MANWIDTH=80 man --warnings --no-hyphenation --local-file "$BUILD/docs/pmufs.$section" \
        >"page.$section" 2>warnings
    assert_file warnings ''
    assert_grep "^PMUFS\\($section\\)" "page.$section"
    assert_grep "^$(pmufs --version) " "page.$section"
    refute_grep '\]\(|^ *\| |`' "page.$section"
    assert_grep 'perf_event_open\(2\)' "page.$section"
    lexgrog "$BUILD/docs/pmufs.$section" >whatis
    assert_grep '"pmufs - [a-z]' whatis

    # Titles, the heads of tables and the targets of links are for the web alone.
    (cd "$SOURCE/docs" && tac "$@") | sed -e '/^| *---/,+1d' -e '/^# /d' -e 's/\[[^]]*\]([^)]*)//g' |
        words >wanted
    assert_eq "$(words "page.$section" | comm -13 - wanted | xargs)" '' "words missing from pmufs($section)"
}

renders 8 command.md
renders 5 files.md event-names.md

assert_eq "$(pmufs --version)" "pmufs $(jq -r .version "$BUILD/meson-info/intro-projectinfo.json")"

options() {
    grep -Eo -- '(^|[ [`])(--[a-z]+|-[fohV]\b|[a-z_]+=[A-Z]+|allow_other)' | tr -d ' [`' | sort -u | xargs
}

{ pmufs --help && pmufs explain --help && pmufs snapshot --help; } >help
assert_eq "$(options <help)" "$(options <"$SOURCE/docs/command.md" | sed 's/--now //')" "the options of --help"

sed -n '/^## Synopsis/,/^## /s/^    //p' "$SOURCE/docs/command.md" | grep -v -e --help >synopsis
while read -r line; do
    assert grep -qF -- "$line" help
done <synopsis

sed -n 's/^| .\([a-z_]*=\)[A-Z]*. .*The default is \([0-9]*\).*/\1 \2/p' "$SOURCE/docs/command.md" >defaults
assert test -s defaults
while read -r option default; do
    assert_grep "$option.*\\b$default\\b" help
done <defaults
