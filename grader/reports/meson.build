reports_library = static_library('reports',
  'charts.cpp', 'compile_errors.cpp', 'findings_text.cpp', 'html.cpp', 'listing.cpp', 'page.cpp',
  'report_text.cpp', 'terminal.cpp', 'time_pictures.cpp', 'test_tally.cpp', 'warp_picture.cpp', 'wording.cpp',
  dependencies: [grading_dep, json_dep],
  override_options: cold_unit,
)
reports_dep = declare_dependency(link_with: reports_library, dependencies: grading_dep)
