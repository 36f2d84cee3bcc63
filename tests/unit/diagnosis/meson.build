foreach name : ['founding', 'rules', 'experiments', 'observed', 'host']
  unit_tests += {'diagnosis-' + name: files('test_' + name + '.c', 'scenario.c', 'tree.c') + host_copy}
endforeach
