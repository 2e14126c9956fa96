support_library = static_library('support',
  'descriptor.cpp', 'files.cpp', 'includes.cpp', 'interrupt.cpp', 'parallel.cpp', 'process.cpp', 'source_tokens.cpp', 'text.cpp',
  include_directories: grader_include,
  dependencies: fmt_dep,
  gnu_symbol_visibility: 'hidden',
  override_options: one_unit,
)
support_dep = declare_dependency(
  include_directories: grader_include,
  link_with: support_library,
  dependencies: [fmt_dep, threads_dep],
)

# Apart, so that only the command line loads libarchive.
zip_dependencies = [support_dep, dependency('libarchive', include_type: 'system')]
zip_dep = declare_dependency(
  link_with: static_library('zip', 'zip.cpp', dependencies: zip_dependencies, override_options: cold_unit),
  dependencies: zip_dependencies,
)
