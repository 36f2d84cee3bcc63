unit = configure_file(input: 'pmufs.service.in', output: 'pmufs.service',
  configuration: {'bindir': get_option('prefix') / get_option('bindir')})

# systemd looks under lib/ whatever libdir is.
install_data(unit, install_dir: 'lib/systemd/system')
install_data('pmufs.sysusers', rename: 'pmufs.conf', install_dir: 'lib/sysusers.d')
install_data('pmufs.bash', rename: 'pmufs',
  install_dir: get_option('datadir') / 'bash-completion/completions')
