course_library = static_library('course', 'course.cpp', 'lab_file.cpp',
  dependencies: [support_dep, dependency('tomlplusplus', include_type: 'system')],
  override_options: cold_unit,
)
course_dep = declare_dependency(link_with: course_library, dependencies: support_dep)
