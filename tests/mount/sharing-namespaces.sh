#!/bin/sh
# Callers in other pid and user namespaces reach no task that they could not reach by themselves.
. "$TESTS/lib.sh"
. "$TESTS/sharing.sh"

nested_root() { unshare --pid --fork "$@"; }
nested_alice() { unshare --pid --fork as-user 1000 "$@"; }
sandboxed_alice() { alice unshare --map-root-user "$@"; }
sandboxed_root() { unshare --map-root-user "$@"; }

cat >count-self <<END
cd -P "$PMU/self" && mkdir "$WATCH" && workload write 12 && cat "$WATCH/count" && rmdir "$WATCH"
END

daemon_start -o $SHARED
workload_start as-user 1000
target=$PMU/$PID
mkdir "$target/page-faults"

for caller in nested_root nested_alice; do
    assert_eq "$($caller sh count-self)" 12 "the count of $caller's shell"
    assert $caller mkdir "$PMU/self/task-clock"
    # Its own number for itself is 1, which here is another process.
    for number in 1 "$PID" "thread/$PID"; do
        assert_errno EACCES $caller mkdir "$PMU/$number/task-clock"
        assert_refusal $caller EACCES pid-namespace
        refute test -e "$PMU/$number/task-clock"
    done
done
assert nested_root cat "$target/page-faults/count" >/dev/null

# The parent of a namespace's first process is outside it.
assert_errno EACCES sh -c "exec unshare --pid --fork mkdir $PMU/\$\$/task-clock"

# uid 0 with every capability, but in a user namespace of its own, is not root.
if ! sandboxed_alice true; then
    skip "users may not make user namespaces"
fi
for caller in sandboxed_root sandboxed_alice; do
    assert_errno ENOENT $caller cat "$target/page-faults/count"
    assert_errno EACCES $caller mkdir "$PMU/system/page-faults"
    assert_errno EACCES $caller mkdir "$PMU/$DAEMON/page-faults"
done
assert_eq "$(sandboxed_alice sh count-self)" 12 "the count in a user namespace"
assert_eq "$(sandboxed_alice try-count task "$PID")" EACCES "the kernel's answer"
assert_errno EACCES sandboxed_alice mkdir "$target/task-clock"
assert_refusal sandboxed_alice EACCES user-namespace

# A daemon in a pid namespace of its own cannot see callers outside it.
mkdir inner
mkfifo finished
unshare --pid --fork --kill-child --mount-proc sh -c \
    'pmufs -o allow_other inner; cat finished; umount inner' &
inner=/proc/$!/root$SCRATCH/inner
wait_until mounted "$inner"
assert_errno ENOENT readlink -v "$inner/self"
assert_errno EACCES mkdir "$inner/1/task-clock"
assert_grep '^cause: pid-namespace$' "$inner/error"
: >finished
wait $!
