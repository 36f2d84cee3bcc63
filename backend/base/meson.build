backend_sources += files('array.c', 'cpu_list.c', 'escape.c', 'process_status.c', 'slow.c',
  'text.c')
backend_libraries += [cc.find_library('unistring'), dependency('jansson')]
