# shellcheck shell=sh disable=SC2034 # the cases use the variables
# What the cases on samples share. It comes after lib.sh.

CLOCK=cpu-clock:u:freq=999:stack

stopped() {
    grep -qs '^State:.T' "/proc/$1/status"
}

# paused COMMAND...: starts a command that ends up in `profiled ... stop`; sets PID
paused() {
    "$@" &
    PID=$!
    wait_until stopped $PID
}

# step [PID]: lets it run to its next stop
step() {
    kill -CONT "${1:-$PID}"
    wait_until stopped "${1:-$PID}"
}

# run_out: lets $PID run to its end
run_out() {
    kill -CONT "$PID"
    wait "$PID"
}

# samples_in EVENT SYMBOL [OBJECT]: how many `profile` has for them; both are regular expressions
samples_in() {
    awk -F "$TAB" -v symbol="^($2)\$" -v object="^(${3:-.*})\$" \
        '$3 ~ symbol && $4 ~ object { sum += $2 } END { print sum + 0 }' "$1/profile"
}

# assert_named EVENT SYMBOL [OBJECT]: at least 20 samples are there
assert_named() {
    [ "$(samples_in "$@")" -ge 20 ] || fail "no $2 in ${3:-any object}: $(head "$1/profile")"
}

# assert_split EVENT: `profiled split` shows as 75% and 25% of those two, within 3 points
assert_split() {
    assert_between "$(awk -F "$TAB" '$3 == "heavy" { heavy = $1 } $3 == "light" { light = $1 }
        END { print 100 * heavy / (heavy + light) }' "$1/profile")" 72 78 "heavy's share in $1"
}

# assert_covers EVENT: `profile` and `folded` both add up to the number of samples
assert_covers() {
    _samples=$(field "$1/info" samples)
    assert_eq "$(samples_in "$1" '.*')" "$_samples" "samples in $1/profile"
    assert_eq "$(awk '{ sum += $NF } END { print sum + 0 }' "$1/folded")" "$_samples" \
        "samples in $1/folded"
}

# missing FILE HOW: the sum of its `# lost N` or `# dropped N` lines
missing() {
    awk -v how="$2" '$1 == "#" && $2 == how { sum += $3 } END { print sum + 0 }' "$1"
}

# Not zombies: TSan holds back the signal on which they are reaped.
helper_count() {
    pgrep -c -r R,S,D,T -x pmufs-helper || :
}

resident_kib() {
    field "/proc/$1/status" VmRSS | tr -dc 0-9
}

first_cpu() {
    field /proc/$$/status Cpus_allowed_list | sed 's/[-,].*//'
}
