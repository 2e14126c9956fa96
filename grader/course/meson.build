# conda-forge's toml++ is headers alone, with no pkg-config file. They lie beside fmt's.
toml_dep = dependency('tomlplusplus', method: 'pkg-config', include_type: 'system', required: false)
cpp.has_header('toml++/toml.h', dependencies: [toml_dep, fmt_dep], required: true)

course_library = static_library('course', 'course.cpp', 'lab_file.cpp',
  dependencies: [support_dep, toml_dep],
  override_options: cold_unit,
)
course_dep = declare_dependency(link_with: course_library, dependencies: support_dep)
