subdir('programs')
subdir('bench')
subdir('fuzz')

cmocka = dependency('cmocka', required: false)
if cmocka.found()
  subdir('unit')
endif
