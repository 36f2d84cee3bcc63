#!/bin/sh
# On the guest's older kernel too, a daemon that nobody reads never wakes.
. "$TESTS/mount/core-idle.sh"
