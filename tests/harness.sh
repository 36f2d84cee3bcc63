# shellcheck shell=sh
# Shared by tests/run and the two harnesses.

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
