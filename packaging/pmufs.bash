# shellcheck shell=bash
# Bash completion for pmufs(8).

# _pmufs_offer PREFIX WORD...: the words that fit $cur in any letter case, each after PREFIX
_pmufs_offer() {
    local prefix=$1 word
    shift
    for word; do
        [[ ${prefix,,}${word,,} != "${cur,,}"* ]] || COMPREPLY+=("$prefix$word")
    done
}

_pmufs_mount_options() {
    local last=${cur##*,} names
    local earlier=${cur%"$last"}
    if [[ $last == readers=* ]]; then
        mapfile -t names < <(compgen -g)
        _pmufs_offer "${earlier}readers=" "${names[@]}"
        return
    fi
    _pmufs_offer "$earlier" allow_other readers= keep= retain= max_events= max_descriptors= \
        max_open_files= max_text_bytes= max_sample_bytes=
    [[ ${COMPREPLY[0]-} != *= ]] || compopt -o nospace
}

# Prints the catalogue of the first mount that the user may read.
_pmufs_catalogue() {
    local mount type
    while read -r _ mount type _; do
        [[ $type == fuse.pmufs ]] || continue
        printf -v mount %b "${mount//\\/\\0}/events"
        [[ -d $mount ]] && printf '%s\n' "$mount" && return
    done </proc/self/mounts
    return 1
}

_pmufs_events() {
    local last=${cur##*+} catalogue directory pmu names
    local earlier=${cur%"$last"}
    catalogue=$(_pmufs_catalogue) || return
    for directory in "$catalogue"/*; do
        pmu=${directory##*/}
        names=("$directory"/*)
        [[ -e ${names[0]} ]] || continue
        # The aliases of a kernel PMU need its name before them; any other event may have it.
        if [[ $pmu != tracepoint && ($last == *::* || -e /sys/bus/event_source/devices/$pmu) ]]; then
            _pmufs_offer "$earlier$pmu::" "${names[@]##*/}"
        else
            _pmufs_offer "$earlier" "${names[@]##*/}"
        fi
    done
}

_pmufs_explain() {
    case $prev in
    --root) _filedir -d ;;
    --target) _pmufs_offer '' pid system ;;
    --errno) _pmufs_offer '' EACCES EBUSY EINVAL EMFILE ENODEV ENOENT ENOSPC EOPNOTSUPP EPERM ;;
    *)
        if [[ $cur == -* ]]; then
            _pmufs_offer '' --root --target --errno
        else
            _pmufs_events
        fi
        ;;
    esac
}

_pmufs() {
    local cur prev words cword
    _init_completion -n =:@ || return

    if ((cword > 1)) && [[ ${words[1]} == explain ]]; then
        _pmufs_explain
    elif ((cword > 1)) && [[ ${words[1]} == snapshot ]]; then
        ((cword > 2)) || _filedir -d
    elif [[ $prev == -o ]]; then
        _pmufs_mount_options
    elif [[ $cur == -* ]]; then
        _pmufs_offer '' -f -o --foreground --help --version
    else
        _filedir -d
        ((cword > 1)) || _pmufs_offer '' explain snapshot
    fi

    # Bash replaces only what follows the last = or : of the word.
    local kept=${cur%"${cur##*[=:]}"}
    COMPREPLY=("${COMPREPLY[@]#"$kept"}")
}

complete -F _pmufs pmufs
