# Each directory adds to unit_tests: a name, and the sources of one cmocka program.
unit_tests = {}
host_copy = files('host_copy.c')
subdir('core')
subdir('names')
subdir('diagnosis')
subdir('samples')

foreach name, sources : unit_tests
  test(name, executable('test-' + name, sources,
    include_directories: include_directories('../../backend'),
    c_args: '-DTESTS_DIR="@0@"'.format(meson.project_source_root() / 'tests'),
    dependencies: [backend, cmocka, libpfm]), timeout: 120)
endforeach
