support = files('support.c') + host_copy
unit_tests += {
  'names-forms': files('forms.c') + support,
  'names-modifiers': files('modifiers.c') + support,
  'names-sysfs': files('sysfs.c') + support,
  'names-native': files('native.c', 'agreement.c') + support,
  'names-catalogue': files('catalogue.c') + support,
  'names-properties': files('properties.c', 'invariants.c') + support,
}

# Built apart from the others, since it stands between the back end and the allocator.
test('names-shortage', executable('test-names-shortage', 'shortage.c', support,
  include_directories: include_directories('../../../backend'),
  c_args: '-DTESTS_DIR="@0@"'.format(meson.project_source_root() / 'tests'),
  link_args: '-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=strdup',
  dependencies: [backend, cmocka]), timeout: 120)
