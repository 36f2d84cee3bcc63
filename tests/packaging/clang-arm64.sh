#!/bin/sh
# It builds with clang for arm64. The other three pairs of compiler and machine are built anyway.
# deadline: 600
. "$TESTS/lib.sh"
need clang aarch64-linux-gnu-ld

gcc_file=$(sed -n "s/^cross_file = \['\(.*\)'\]$/\1/p" "$SOURCE/build-tests/guest/meson-private/cmd_line.txt") ||
    skip "there are no arm64 libraries; run 'tests/run guest' first"
sed "s/'aarch64-linux-gnu-gcc'/'clang', '--target=aarch64-linux-gnu'/" "$gcc_file" >clang.ini
meson setup --cross-file clang.ini -Dwerror=true build "$SOURCE"
meson compile -C build pmufs:executable

readelf --file-header --string-dump=.comment build/fs/pmufs >header
assert_grep 'Machine: +AArch64' header
assert_grep 'clang version' header
