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
booted cat /pmu/1/page-faults/info >info
assert_field info state counting

# fstab in place of the service, mounted by systemd as at boot.
booted systemctl disable --now pmufs
write_fstab
booted systemctl daemon-reload
booted systemctl start pmu.mount
booted mkdir /pmu/1/page-faults
booted systemctl stop pmu.mount
refute mounted "$pmu"

booted systemctl start pmufs
booted dpkg --purge pmufs
refute booted systemctl is-active pmufs
refute test -e "$pmu"
