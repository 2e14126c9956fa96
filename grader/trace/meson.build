trace_library = static_library('trace', 'advice.cpp', 'stream.cpp',
  include_directories: grader_include,
  dependencies: fmt_dep,
  gnu_symbol_visibility: 'hidden',
)
trace_dep = declare_dependency(include_directories: grader_include, link_with: trace_library)
