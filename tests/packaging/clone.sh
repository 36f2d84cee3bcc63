#!/bin/sh
# The commands of docs/install.md, on a fresh clone of what is committed.
# deadline: 600
. "$TESTS/packaging/sandbox"
need git lowdown man systemd-sysusers
sandbox_enter
git -C "$SOURCE" rev-parse --git-dir >/dev/null || skip "the source is not a git repository"

git clone --quiet "file://$SOURCE" pmufs
(
    cd pmufs
    sed -n '/^## From source/,/^## /s/^    \(sudo \)\{0,1\}//p' docs/install.md >../commands
    assert_grep 'meson install' ../commands
    sh -ex ../commands
)

mv pmufs moved
check_installation /usr/local

# mount looks for the program in the usual places only, unless it is given the path.
mkdir -p /opt/pmufs/bin
mv /usr/local/bin/pmufs /opt/pmufs/bin
refute env PATH="/opt/pmufs/bin:$PATH" mount -t fuse.pmufs none /pmu
mount -t fuse /opt/pmufs/bin/pmufs#none /pmu
counts_exactly /pmu
umount /pmu
mv /opt/pmufs/bin/pmufs /usr/local/bin

mv moved pmufs
ninja -C pmufs/build uninstall
assert_eq "$(find /usr/local -path '*pmufs*' -type f)" '' "what uninstall left"
