install_subdir('.', install_dir: docdir, strip_directory: true, exclude_files: 'meson.build')

if not find_program('lowdown', native: true, required: false).found()
  warning('lowdown is not installed, so there will be no man pages')
  subdir_done()
endif

foreach section, page : {
  '8': {
    'summary': 'mount CPU performance counters as files',
    'see also': '**pmufs**(5), **mount.fuse3**(8)',
    'sources': ['command.md'],
  },
  '5': {
    'summary': 'the files and event names of the performance counter file system',
    'see also': '**pmufs**(8), **libpfm**(3)',
    'sources': ['files.md', 'event-names.md'],
  },
}
  see_also = '@0@, **perf_event_open**(2), **perf-stat**(1)\n\nThe whole manual is in *@1@*.'.format(
    page['see also'], get_option('prefix') / docdir)
  custom_target(input: page['sources'], output: 'pmufs.' + section, capture: true,
    command: [files('../packaging/manpage'), section, meson.project_version(), page['summary'],
      see_also, '@INPUT@'],
    depend_files: '../packaging/manpage.awk',
    install: true, install_dir: get_option('mandir') / 'man' + section)
endforeach
