bench_args = strict_warnings + unsanitized
executable('bench', 'commands.c', 'crowd.c', 'files.c', 'least_events.c', 'main.c', 'programs.c',
  'reads.c', 'recordings.c', 'report.c', 'rows.c', 'stopwatch.c', 'sweeps.c',
  include_directories: includes, c_args: bench_args, link_args: unsanitized,
  dependencies: [threads, cc.find_library('m')])
executable('bench-subject', 'subject.c', include_directories: includes,
  c_args: bench_args, link_args: unsanitized, dependencies: threads)
executable('bench-empty-fs', 'empty_fs.c', 'files.c', 'least_attach.c', '../../fs/receive.c',
  include_directories: includes, c_args: bench_args, link_args: unsanitized, dependencies: fuse)
