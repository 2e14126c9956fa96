test('student',
  executable('student_test', 'workspace_test.cpp',
    dependencies: [student_dep, dependency('gmock', include_type: 'system'), gtest_main_dep],
    override_options: cold_unit,
    build_by_default: false,
  ),
  suite: 'grader',
)
