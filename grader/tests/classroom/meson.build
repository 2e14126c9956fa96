classroom_test = executable('classroom_test',
  'class_run_test.cpp',
  'gradebook_test.cpp',
  'intake_test.cpp',
  'sandbox_test.cpp',
  'screening_test.cpp',
  dependencies: [classroom_dep, gtest_main_dep],
  override_options: cold_unit,
  build_by_default: false,
)
test('classroom', classroom_test, suite: 'grader', depends: [guard], timeout: 300)
