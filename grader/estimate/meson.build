# conda-forge's toml++ is headers alone, with no pkg-config file. They lie beside fmt's.
toml_dep = dependency('tomlplusplus', method: 'pkg-config', include_type: 'system', required: false)
cpp.has_header('toml++/toml.h', dependencies: [toml_dep, fmt_dep], required: true)

card_library = static_library('card', 'card.cpp',
  dependencies: [support_dep, toml_dep],
  override_options: cold_unit,
  cpp_args: '-Wno-c++26-extensions',  # for #embed
  gnu_symbol_visibility: 'hidden',
)
card_dep = declare_dependency(link_with: card_library, dependencies: support_dep)

estimate_library = static_library('estimate',
  'kernel_time.cpp',
  'machine_code.cpp',
  'machine_program.cpp',
  'memory_system.cpp',
  'multiprocessor.cpp',
  'timeline.cpp',
  'traffic.cpp',
  dependencies: [card_dep, trace_dep],
  override_options: one_unit,
  gnu_symbol_visibility: 'hidden',
)
estimate_dep = declare_dependency(link_with: estimate_library, dependencies: card_dep)
