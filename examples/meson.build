# quickstart builds from the source tree, so it is of no use once installed.
install_subdir('.', install_dir: docdir / 'examples', strip_directory: true,
  exclude_files: ['meson.build', 'quickstart'])
