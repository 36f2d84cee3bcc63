#!/bin/sh
# A daemon that cannot start says why, and what to do, in one line on standard error.
. "$TESTS/packaging/sandbox"
cp "$PROGRAMS/pmufs" .
sandbox_enter
mv pmufs "$PROGRAMS"

# refuses STATUS CAUSE FIX [WRAPPER...] pmufs ARGUMENT...; in the background and in the foreground
refuses() {
    expected=$1 cause=$2 fix=$3
    shift 3
    for foreground in '' -f; do
        status=0
        timeout 20 "$@" $foreground >output 2>complaint || status=$?
        assert_eq $status "$expected" "the status of $* $foreground"
        assert_file output ''
        [ "$(wc -l <complaint)" = 1 ] || fail "not one line from $* $foreground: $(cat complaint)"
        assert_grep "^pmufs: .*$cause" complaint
        assert_grep "$fix" complaint
        refute_grep fuse.pmufs /proc/mounts
        wait_until not pgrep -r R,S,D '^pmufs'
    done
}

refuses 2 --bogus --help pmufs --bogus "$PMU"
refuses 2 -Z --help pmufs -Z "$PMU"
refuses 2 bogus --help pmufs -o allow_other,bogus "$PMU"
refuses 2 '' --help pmufs one two three
for option in keep=many keep=-1 keep= keep retain=soon max_events=1x max_events=99999999999999999999; do
    refuses 2 "${option%%=*}" 'number|--help' pmufs -o $option "$PMU"
done
refuses 2 --version=1 --help pmufs --version=1
for option in ro max_read=4096 default_permissions allow_root; do
    refuses 2 "${option%%=*}" 'drop it|allow_other' pmufs -o $option "$PMU"
done
for word in help LIST; do
    refuses 2 "no command \"$word\"" "./$word" pmufs $word
    refute test -e $word
done
refuses 2 nonesuch 'groupadd|sysusers' pmufs -o allow_other,readers=nonesuch "$PMU"
refuses 2 readers allow_other pmufs -o readers=root "$PMU"
refute test -e "$PMU"

touch file
mkdir read-only
mount -t tmpfs -o ro none read-only
another='[;:] .*(another|name a|choose|mkdir|root)'
refuses 1 'file.*(Not a directory|not a directory)' "$another" pmufs file
refuses 1 'file/below.*Not a directory' "$another" pmufs file/below
refuses 1 'read-only/pmu.*Read-only' "$another" pmufs read-only/pmu
refuses 1 'two.*lines' "$another" pmufs 'read-only/two
lines'
refuses 1 '/pmu.*Permission denied' "$another" as-user 1000 pmufs

install -d -o 1000 own
refuses 2 allow_other sudo as-user 1000 pmufs -o allow_other own
refuses 1 /usr/share 'root|own' as-user 1000 pmufs /usr/share

chmod 600 /dev/fuse
refuses 1 '/dev/fuse.*Permission denied' 'root|chmod' as-user 1000 pmufs own
mv /dev/fuse /dev/moved
refuses 1 /dev/fuse 'modprobe fuse' pmufs "$PMU"
mv /dev/moved /dev/fuse
refuses 1 'Operation not permitted' CAP_SYS_ADMIN setpriv --bounding-set=-sys_admin pmufs "$PMU"
