# Programs and preloaded libraries for the cases. Each that is built here is on a case's PATH.
# They are what is measured, so they are never sanitized.
unsanitized = ['-fno-sanitize=all']
threads = dependency('threads')

# At a fixed address, so that one breakpoint name fits every process that runs it.
executable('workload', 'workload.c', 'workload_pool.c', 'workload_socket.c',
  c_args: unsanitized + ['-fno-pie'], link_args: unsanitized + ['-no-pie'], dependencies: threads)

foreach name : [
  'as-user',
  'crowd',
  'deny-perf',
  'errno-text',
  'fleeting',
  'no-caps',
  'rounds',
  'try-count',
  'watch-names',
]
  executable(name, name.underscorify() + '.c',
    c_args: unsanitized, link_args: unsanitized, dependencies: threads)
endforeach

shared_module('ivy-bridge-kernel', 'ivy_bridge_kernel.c', c_args: unsanitized, link_args: unsanitized)

# Optimized whatever the build type is, and with frame pointers for the kernel to follow.
profiled_flags = unsanitized + ['-O1', '-fno-omit-frame-pointer', '-mno-omit-leaf-frame-pointer']
executable('profiled', 'profiled.c', c_args: profiled_flags, link_args: unsanitized, pie: true)
foreach name : ['alpha', 'omega']
  shared_library('profiled-' + name, 'profiled_library.c',
    c_args: profiled_flags + ['-DPRIVATE=' + name], link_args: unsanitized + ['-Wl,--build-id'])
endforeach

executable('libpfm-agreement', 'libpfm_agreement.c', '../unit/names/agreement.c',
  dependencies: [backend, libpfm])
shared_module('slept-clock', 'slept_clock.c', c_args: unsanitized, link_args: unsanitized)

shared_module('faults', 'faults.c', c_args: unsanitized, link_args: unsanitized)
executable('fail-each', 'fail_each.c', 'workload_socket.c', c_args: unsanitized, link_args: unsanitized)
