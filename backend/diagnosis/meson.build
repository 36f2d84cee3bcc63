backend_sources += files('findings.c')
