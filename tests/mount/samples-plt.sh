#!/bin/sh
# A sample in a PLT entry has the name that objdump gives the entry.
. "$TESTS/lib.sh"
. "$TESTS/samples-lib.sh"

[ "$(uname -m)" = x86_64 ] || skip "PLT entries are named on x86-64 only"
need gcc objdump
daemon_start
cat >caller.c <<'END'
#include <signal.h>
#include <unistd.h>
int main(void)
{
    raise(SIGSTOP);
    getuid();
    return getppid() < 0;
}
END

for linking in lazy now ibtplt; do
    gcc -no-pie -z $linking -o $linking caller.c
    address=$(objdump -d $linking | sed -n 's/^0*\(.*\) <getppid@plt>:$/\1/p')
    paused ./$linking
    event=$PMU/$PID/mem:0x$address:x:period=1
    mkdir "$event"
    run_out
    assert_file "$event/profile" "100.00${TAB}1${TAB}getppid@plt$TAB$SCRATCH/$linking"
done
