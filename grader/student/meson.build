student_library = static_library('student', 'editor.cpp', 'hints.cpp', 'workspace.cpp',
  dependencies: [grading_dep, json_dep],
  override_options: cold_unit,
)
student_dep = declare_dependency(link_with: student_library, dependencies: grading_dep)
