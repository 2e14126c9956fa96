standalone_library = static_library('standalone',
  'compile_in_place.cpp', 'missing_functions.cpp', 'program.cpp', 'summary.cpp',
  dependencies: [reports_dep, toolchain_dep, trace_dep, json_dep],
  override_options: cold_unit,
)
standalone_dep = declare_dependency(
  link_with: standalone_library,
  dependencies: [reports_dep, toolchain_dep, trace_dep],
)
