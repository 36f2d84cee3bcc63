# Each directory adds its own sources and libraries.
backend_sources = []
backend_libraries = [dependency('threads')]
subdir('base')
subdir('access')
subdir('host')
subdir('names')
subdir('diagnosis')
subdir('symbols')
subdir('samples')
subdir('counting')
subdir('events')
subdir('formats')

backend = declare_dependency(
  link_with: static_library('backend', backend_sources,
    c_args: strict_warnings, include_directories: includes, dependencies: backend_libraries),
  include_directories: includes,
  dependencies: backend_libraries)
