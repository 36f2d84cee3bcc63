backend_sources += files('caller.c', 'cgroup.c', 'cgroup_watch.c', 'control.c', 'creation.c',
  'event.c', 'experiment.c', 'hotplug.c', 'lifetime.c', 'lookup.c', 'monitor.c', 'opening.c',
  'refusal.c', 'registry.c', 'retention.c', 'sweep.c', 'target.c', 'twins.c', 'rows.c', 'values.c',
  'watch.c')
