unit_tests += {
  'names-forms': files('forms.c', 'support.c'),
  'names-modifiers': files('modifiers.c', 'support.c'),
  'names-sysfs': files('sysfs.c', 'support.c'),
  'names-native': files('native.c', 'agreement.c', 'support.c'),
  'names-catalogue': files('catalogue.c', 'support.c'),
  'names-properties': files('properties.c', 'invariants.c', 'support.c'),
}

# Built apart from the others, since it stands between the back end and the allocator.
test('names-shortage', executable('test-names-shortage', 'shortage.c', 'support.c',
  c_args: '-DTESTS_DIR="@0@"'.format(meson.project_source_root() / 'tests'),
  link_args: '-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=strdup',
  dependencies: [backend, cmocka]), timeout: 120)
