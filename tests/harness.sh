# shellcheck shell=sh
# Shared by the scripts that run tests.

# setting CASE KEY DEFAULT: the value of the case's `# KEY: value` line
setting() {
    sed -n "s/^# $2: *//p" "$1" | grep -m 1 . || echo "$3"
}

# copy_programs BUILD DIRECTORY: pmufs, and all that tests/programs/ builds
copy_programs() {
    find "$1" "$1/fs" -maxdepth 1 -type f -name pmufs -exec cp {} "$2" \;
    find "$1/tests/programs" -maxdepth 1 -type f -exec cp -t "$2" {} +
    chmod -R a+rX "$2"
}

# record STATUS NAME LOG [TIME]: adds a line to the file $RESULTS and prints it, after a failure with
# the log. One cat does the printing, so that tests which end together do not mix their output.
record() {
    case $1 in
    0) echo "ok    $2${4:+ ($4)}" ;;
    77) echo "skip  $2: $(sed -n 's/^skipped: //p' "$3" | tail -n 1)" ;;
    *) echo "FAIL  $2${4:+ ($4)}" ;;
    esac >"$3.report"
    cat "$3.report" >>"$RESULTS"
    if [ -n "${VERBOSE-}" ] || grep -q ^FAIL "$3.report"; then
        sed 's/^/      /' "$3" >>"$3.report"
    fi
    cat "$3.report"
}
