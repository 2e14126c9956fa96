# It exports its forwarders, and links no CUDA library: the runtime is its first argument.
worker = executable('warplab-worker',
  'account.cpp', 'buffers.cpp', 'code.cpp', 'host_process.cpp', 'main.cpp', 'run.cpp', 'runtime.cpp',
  'stopwatch.cpp', 'watchdog.cpp', 'forwarders.cpp',
  dependencies: [support_dep, host_common_dep],
  export_dynamic: true,
  gnu_symbol_visibility: 'hidden',
  override_options: one_unit + ['optimization=1'],
)
