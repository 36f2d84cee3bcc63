backend_sources += files('call_tree.c', 'data_source.c', 'files.c', 'flame.c', 'lines.c',
  'naming.c', 'recorder.c', 'recording.c', 'records.c', 'reports.c', 'rings.c', 'sample_log.c',
  'stacks.c', 'stream.c', 'turns.c', 'watch.c', 'worker.c')
