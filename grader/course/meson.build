course_library = static_library('course', 'course.cpp', 'lab_file.cpp',
  dependencies: [card_dep, toml_dep],
  override_options: cold_unit,
)
course_dep = declare_dependency(link_with: course_library, dependencies: card_dep)
