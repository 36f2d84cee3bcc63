backend_sources += files('caller.c', 'cgroup.c', 'cgroup_watch.c', 'control.c', 'creation.c',
  'definition.c', 'event.c', 'experiment.c', 'hotplug.c', 'lifetime.c', 'lookup.c', 'missing.c',
  'monitor.c', 'opening.c', 'refusal.c', 'registry.c', 'retention.c', 'rows.c', 'sweep.c',
  'target.c', 'twins.c', 'values.c', 'watch.c')
