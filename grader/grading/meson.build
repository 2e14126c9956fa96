grading_library = static_library('grading',
  'result.cpp',
  'screening.cpp',
  'sources.cpp',
  dependencies: [course_dep, toolchain_dep, trace_dep, json_dep],
  override_options: cold_unit,
)
grading_dep = declare_dependency(
  link_with: grading_library,
  dependencies: [course_dep, toolchain_dep, trace_dep],
)
