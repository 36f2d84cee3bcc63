backend_sources += files('facts.c', 'host.c', 'kernel_log.c', 'snapshot.c')
