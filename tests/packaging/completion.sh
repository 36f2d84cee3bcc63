#!/bin/sh
# Bash completion, by pressing Tab in a real interactive shell.
. "$TESTS/lib.sh"
need bash script
[ -e /usr/share/bash-completion/bash_completion ] || skip "bash-completion is not installed"

# After Tab, Ctrl-T saves the line as it then stands.
cat >bashrc <<END
. /usr/share/bash-completion/bash_completion
. "$SOURCE/packaging/pmufs.bash"
bind -x '"\C-t": printf "%s|" "\$READLINE_LINE" >line; exit'
END

# completes TYPED EXPECTED
completes() {
    rm -f line
    printf '%s\t\024' "$1" | HOME=$SCRATCH TERM=dumb script -qec 'bash --rcfile bashrc -i' /dev/null >screen
    assert_file line "$2|"
}

mkdir 'some place'
touch something
completes 'pmufs ex' 'pmufs explain '
completes 'pmufs sn' 'pmufs snapshot '
completes 'pmufs --v' 'pmufs --version '
completes 'pmufs -f som' 'pmufs -f some\ place/'
completes 'pmufs snapshot som' 'pmufs snapshot some\ place/'
completes 'pmufs -o al' 'pmufs -o allow_other '
completes 'pmufs -o allow_other,ke' 'pmufs -o allow_other,keep='
completes 'pmufs -o keep=5,ret' 'pmufs -o keep=5,retain='
completes 'pmufs -o keep=5,readers=roo' 'pmufs -o keep=5,readers=root '
completes 'pmufs explain --t' 'pmufs explain --target '
completes 'pmufs explain --target s' 'pmufs explain --target system '
completes 'pmufs explain --errno EIN' 'pmufs explain --errno EINVAL '
completes 'pmufs explain --root som' 'pmufs explain --root some\ place/'

# Every option of --help is offered.
options=$(pmufs --help | grep -Eo '^ +[a-z_]+=' | xargs)
assert test -n "$options"
for option in $options; do
    completes "pmufs -o ${option%?}" "pmufs -o $option"
done

PMU="$SCRATCH/my pmu"
mount_tracefs
daemon_start
completes 'pmufs explain alignment-f' 'pmufs explain alignment-faults '
completes 'pmufs explain cs+alignment-f' 'pmufs explain cs+alignment-faults '
completes 'pmufs explain sched:sched_swit' 'pmufs explain sched:sched_switch '
completes 'pmufs explain @o' 'pmufs explain @os '
[ ! -e "$PMU/events/msr/tsc" ] || completes 'pmufs explain msr::ts' 'pmufs explain msr::tsc '
