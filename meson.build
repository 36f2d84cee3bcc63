project('pmufs', 'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>=0.62',
  default_options: ['c_std=gnu11', 'warning_level=2', 'buildtype=debugoptimized'])

cc = meson.get_compiler('c')
add_project_arguments('-D_GNU_SOURCE', '-DPMUFS_VERSION="@0@"'.format(meson.project_version()),
  language: 'c')
strict_warnings = cc.get_supported_arguments(
  '-Wshadow', '-Wconversion', '-Wformat=2', '-Wstrict-prototypes', '-Wmissing-prototypes',
  '-Wundef', '-Wvla', '-Wwrite-strings', '-Wpointer-arith')
includes = include_directories('include')

subdir('backend')
subdir('fs')
subdir('tests')

docdir = get_option('datadir') / 'doc/pmufs'
subdir('docs')
subdir('examples')
subdir('packaging')
