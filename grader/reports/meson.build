reports_library = static_library('reports',
  'findings_text.cpp',
  dependencies: grading_dep,
  override_options: cold_unit,
)
reports_dep = declare_dependency(link_with: reports_library, dependencies: grading_dep)
