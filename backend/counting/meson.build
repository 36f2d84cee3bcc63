backend_sources += files('attach.c', 'attach_cpus.c', 'attach_tasks.c', 'attach_trial.c',
  'closer.c', 'counter.c', 'opener.c', 'part.c', 'scale.c', 'sentinel.c', 'task.c',
  'thread_list.c')
