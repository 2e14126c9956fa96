test('reports',
  executable('reports_test', 'page_test.cpp', 'report_text_test.cpp',
    dependencies: [reports_dep, gmock_dep, gtest_main_dep],
    override_options: cold_unit,
    build_by_default: false,
  ),
  suite: 'grader',
)
