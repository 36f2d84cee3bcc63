backend_sources += files('address_space.c', 'budget.c', 'debug_paths.c', 'demangle.c',
  'elf_symbols.c', 'locations.c', 'objects.c', 'opener.c', 'parser.c', 'plt_symbols.c',
  'proc_files.c', 'processes.c', 'protocol.c', 'sections.c', 'symbol_table.c', 'symbolizer.c',
  'target_files.c', 'text_symbols.c')
backend_libraries += [dependency('libelf'), dependency('zlib'), cc.find_library('iberty')]
