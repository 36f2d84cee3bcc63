#!/bin/sh
# Hostile names stay text in samples, profile, folded and flame.svg, which their readers accept.
. "$TESTS/lib.sh"
. "$TESTS/samples-lib.sh"

flamegraph=$(find /usr/share/perl5 /usr/lib/*/perl5 -name flamegraph.pl 2>/dev/null | head -n 1)
[ -n "$flamegraph" ] || skip "flamegraph.pl is not installed"
daemon_start

name=$(printf 'a;b\tc</title><script>&"\001\377 12')
program=$(printf 'x;<y>\n\tz 7')
cp "$PROGRAMS/profiled" "$program"
cgroup_make 'a<b>&c'
paused "./$program" stop jit "$name" 200 split 200
echo "$PID" >"$CGROUP/cgroup.procs"
event=$CGROUP_TARGET/$CLOCK
mkdir "$event"

echo "before the first sample"
assert_file "$event/profile" ''
assert_file "$event/folded" ''
python3 -c 'import sys, xml.dom.minidom as dom; dom.parse(sys.argv[1])' "$event/flame.svg"

run_out
cp "$event/samples" "$event/profile" "$event/folded" "$event/flame.svg" .
rm "/tmp/perf-$PID.map"
samples=$(field "$event/info" samples)
perl "$flamegraph" folded >theirs.svg 2>complaints
assert_file complaints ''
assert_grep "<title>all \($samples samples, 100" theirs.svg

python3 - "$samples" "$SCRATCH" <<'END'
import re, sys, xml.etree.ElementTree as tree
samples, scratch = sys.argv[1:]
name = r'a;b\tc</title><script>&"\x01\xff 12'
path = scratch + r'/x;<y>\n\tz 7'
def table(file):
    return [line.split('\t') for line in open(file, encoding='utf-8').read().splitlines()]

assert {len(row) for row in table('samples')} == {11}
assert any(row[6].startswith(name + '+0x') for row in table('samples'))
assert {(name, '[jit]'), ('heavy', path)} <= {(row[2], row[3]) for row in table('profile')}
folded = r'x:<y>\n\tz_7;', name.replace(';', ':').replace(' ', '_') + ' '
assert any(row[0].startswith(folded[0]) and folded[1] in row[0] for row in table('folded'))

svg = '{http://www.w3.org/2000/svg}'
root = tree.parse('flame.svg').getroot()
assert len(root.findall(f'.//{svg}script')) == 1
assert not re.search(r'href|url\(|src=', open('flame.svg').read())
frames = {frame.find(svg + 'title').text: frame for frame in root.find(svg + 'svg')}
assert f'all ({samples} samples, 100.00%)' in frames
assert any(tooltip.startswith(name + ' (') for tooltip in frames)
for tooltip, frame in frames.items():
    share = float(re.search(r'samples?, ([0-9.]+)%\)', tooltip)[1])
    assert abs(float(frame.get('width')[:-1]) - share) < 0.01, tooltip
    assert float(frame.get('x')[:-1]) + share < 100.01, tooltip
END
