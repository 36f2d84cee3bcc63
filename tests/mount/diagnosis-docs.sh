#!/bin/sh
# docs/causes.md lists every cause id in the source, and no other; every rule has a unit test.
# builds: plain
. "$TESTS/lib.sh"

# causes_in DIRECTORY...
causes_in() {
    grep -rhoE '\.cause = "[^"]+"' "$@" | cut -d '"' -f 2 | sort -u
}

causes_in "$SOURCE/backend" "$SOURCE/fs" >in-source
# shellcheck disable=SC2016 # Markdown's backquotes
sed -n 's/^| `\([a-z0-9-]*\)` |.*/\1/p' "$SOURCE/docs/causes.md" |
    grep -vxE 'confirmed|likely|note|dmesg|libpfm-pmus' | sort >in-docs
assert_grep '^intel-bv98$' in-source
assert diff in-source in-docs

for cause in $(causes_in "$SOURCE/backend/diagnosis"); do
    grep -qE "[\" ]${cause}[\" ]" "$TESTS"/unit/diagnosis/*.c || fail "no test has $cause"
done
