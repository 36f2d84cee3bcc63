unit_tests += {'scale': files('scale.c'), 'text': files('text.c')}
