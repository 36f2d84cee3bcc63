backend_sources += files('host.c')
