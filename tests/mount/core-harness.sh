#!/bin/sh
# The harness fails what it should, and leaves nothing behind.
# builds: plain
. "$TESTS/lib.sh"

# verdict STATUS LINE...: a case of these lines ends with that status
verdict() {
    expected=$1
    shift
    printf '%s\n' ". $TESTS/lib.sh" "$@" >inner.sh
    status=0
    "$TESTS/mount/harness" "$BUILD" inner.sh >output 2>&1 || status=$?
    assert_eq $status "$expected" "the status of '$*'"
}

verdict 0 'assert_eq 1 1'
verdict 77 'need no-such-command'
verdict 1 false true
verdict 1 '(assert_eq 1 2) | cat'
verdict 1 'assert_between "" 0 1'
verdict 1 'assert_near 103 100 2'
verdict 1 'assert_errno EINVAL cat missing'
verdict 1 'refute_grep x missing'
verdict 1 'PATIENCE=1 wait_until false'
verdict 137 '# deadline: 1' 'sleep 100'
verdict 1 daemon_start "kill -KILL \$DAEMON"

echo 'void *malloc(unsigned long); int main(void) { return !malloc(1); }' >leak.c
clang -fsanitize=address -o leak leak.c
verdict 1 "$SCRATCH/leak 2>/dev/null || :"
assert_grep LeakSanitizer output

verdict 0 'cgroup_make a/b' 'setsid -f sleep 98765' 'wait_until pgrep sleep' \
    "pgrep sleep >\$CGROUP/cgroup.procs" "echo \$CGROUP \$SCRATCH >$SCRATCH/made"
refute pgrep -x sleep
read -r cgroup scratch <made
refute test -e "$cgroup"
refute test -e "$scratch"
