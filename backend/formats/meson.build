backend_sources += files('event_files.c', 'explain_live.c', 'host_files.c', 'json.c',
  'prometheus.c', 'row.c', 'sample_files.c', 'stat.c', 'summary.c')
