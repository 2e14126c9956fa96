trace_library = static_library('trace', 'advice.cpp', 'limits.cpp', 'stream.cpp',
  include_directories: grader_include,
  dependencies: fmt_dep,
  override_options: one_unit,
  gnu_symbol_visibility: 'hidden',
)
trace_dep = declare_dependency(include_directories: grader_include, link_with: trace_library)
