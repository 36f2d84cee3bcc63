#!/bin/sh
# The Debian package: built, checked by lintian, installed with and without systemd, and removed.
# deadline: 900
. "$TESTS/packaging/sandbox"
need dpkg-buildpackage dh lintian man
sandbox_enter

deb=$("$SOURCE/packaging/build-deb" packages)
assert lintian --allow-root --fail-on error,warning "$deb"
assert_eq "$("$BUILD/fs/pmufs" --version)" "pmufs $(dpkg-deb --field "$deb" Version)"

dpkg --install "$deb"
check_installation /usr
dpkg --purge pmufs
refute test -e /usr/bin/pmufs
refute test -e /pmu

systemd_boot
pmu=/proc/$SYSTEMD/root/pmu
booted dpkg --install "$deb"
assert booted systemctl is-enabled pmufs
assert mounted "$pmu"

# An upgrade leaves the counters running.
booted mkdir /pmu/1/page-faults
booted dpkg --install "$deb"
assert_field "$pmu/1/page-faults/info" state counting

booted dpkg --purge pmufs
refute booted systemctl is-active pmufs
refute test -e "$pmu"
