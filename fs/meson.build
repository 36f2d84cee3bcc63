fuse = declare_dependency(
  dependencies: dependency('fuse3', version: '>=3.14', include_type: 'system'),
  compile_args: '-DFUSE_USE_VERSION=314')
fs_sources = files('attributes.c', 'files.c', 'handle.c', 'log.c', 'loop.c', 'main.c',
  'mount_point.c', 'names.c', 'node.c', 'operations.c', 'options.c', 'reading.c', 'receive.c', 'request.c',
  'stream.c', 'tree.c', 'turns.c')
pmufs = executable('pmufs', fs_sources,
  c_args: strict_warnings, dependencies: [backend, fuse], install: true)
