# Built by tests/fuzz/run alone.
foreach target : ['name', 'host_tree']
  executable(target, target + '.c', '../unit/names/invariants.c',
    c_args: '-DTESTS_DIR="@0@"'.format(meson.project_source_root() / 'tests'),
    link_args: '-fsanitize=fuzzer', dependencies: backend, build_by_default: false)
endforeach
