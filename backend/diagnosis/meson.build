backend_sources += files(
  'access.c', 'diagnose.c', 'draft.c', 'evidence.c', 'experiment.c', 'explain.c', 'findings.c',
  'host_report.c', 'inquiry.c', 'intel_listed.c', 'observed.c', 'resources.c', 'rules.c',
  'rules_amd.c', 'rules_arm.c', 'rules_breakpoint.c', 'rules_driver.c', 'rules_group.c',
  'rules_intel_errata.c', 'rules_intel_limits.c', 'rules_request.c')
