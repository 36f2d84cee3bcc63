subdir('programs')
subdir('bench')

cmocka = dependency('cmocka', required: false)
if cmocka.found()
  subdir('unit')
endif
