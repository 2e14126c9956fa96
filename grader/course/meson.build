course_library = static_library('course', 'course.cpp', 'course_file.cpp', 'lab_file.cpp', 'new_lab.cpp',
  dependencies: [card_dep, toml_dep, toolchain_dep],
  override_options: cold_unit,
)
course_dep = declare_dependency(link_with: course_library, dependencies: [card_dep, toolchain_dep])
