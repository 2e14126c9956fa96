# Products must round as PTX says, never fused by the host compiler; lane loops must vectorize.
emulator_core = static_library('emulator_core',
  'memory/device_memory.cpp',
  'memory/shadow.cpp',
  'memory/wording.cpp',
  'memory/zeroed_bytes.cpp',
  cpp_args: ['-ffp-contract=off', '-fno-math-errno', '-fno-trapping-math', '-fno-strict-aliasing'],
  dependencies: [trace_dep, fmt_dep, threads_dep],
  gnu_symbol_visibility: 'hidden',
  pic: true,
)
emulator_core_dep = declare_dependency(
  link_with: emulator_core,
  dependencies: [trace_dep, fmt_dep, threads_dep],
)
