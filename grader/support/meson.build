support_library = static_library('support',
  'descriptor.cpp', 'files.cpp', 'parallel.cpp', 'process.cpp', 'text.cpp',
  include_directories: grader_include,
  override_options: one_unit,
)
support_dep = declare_dependency(
  include_directories: grader_include,
  link_with: support_library,
  dependencies: [fmt_dep, threads_dep],
)
