# shellcheck shell=sh
# What the stress-* cases have in common. It comes after lib.sh.

# How many times longer than usual the cases run.
STRESS=${STRESS:-1}

export FAULTS="$SCRATCH/faults"

# faulty_daemon_start [OPTION...]: with libfaults.so, which cannot reach a sanitizer's allocator
faulty_daemon_start() {
    WRAPPER="env LD_PRELOAD=$PROGRAMS/libfaults.so" daemon_start "$@"
}

# blocks: how many such a daemon has allocated
blocks() {
    od -An -td8 -N8 "$FAULTS" | tr -d ' '
}

# at_most LIMIT COMMAND...: the number that the command prints
at_most() {
    _limit=$1
    shift
    [ "$("$@")" -le "$_limit" ]
}

# Has the kernel forget the names that it has cached.
forget_names() {
    mount -i -o remount "$PMU"
}

# helpers_are_gone: only the one that starts them is left
helpers_are_gone() {
    [ "$(grep -ls '^pmufs-' /proc/[0-9]*/comm | wc -l)" = 1 ]
}
