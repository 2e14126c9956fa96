grading_library = static_library('grading',
  'attribution.cpp',
  'checking.cpp',
  'grader.cpp',
  'modules.cpp',
  'result.cpp',
  'scoring.cpp',
  'skeleton.cpp',
  'screening.cpp',
  'sources.cpp',
  'validation.cpp',
  dependencies: [course_dep, toolchain_dep, trace_dep, job_dep, json_dep],
  override_options: cold_unit,
)
grading_dep = declare_dependency(
  link_with: grading_library,
  dependencies: [course_dep, toolchain_dep, trace_dep],
)
