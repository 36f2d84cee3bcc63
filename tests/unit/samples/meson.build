unit_tests += {
  'samples-recording': files('recording.c'),
  'samples-rings': files('rings.c'),
  'samples-symbols': files('symbols.c'),
}
