backend_sources += files('account.c', 'helper.c')
