stand_in_worker = executable('stand_in_worker', '../harness/stand_in_worker.cpp',
  dependencies: support_dep,
  override_options: ['optimization=0'],
  build_by_default: false,
)
# One program for the four folders below the command line: GoogleMock is slow to compile.
test('grading',
  executable('grading_test',
    '../support/support_test.cpp', '../course/course_test.cpp', '../harness/compare_test.cpp',
    '../harness/measuring_test.cpp', 'grader_test.cpp', 'scoring_test.cpp',
    cpp_args: '-DSTAND_IN_WORKER="@0@"'.format(stand_in_worker.full_path()),
    dependencies: [grading_dep, harness_dep, gtest_main_dep, gmock_dep],
    override_options: cold_unit,
    build_by_default: false,
  ),
  depends: [stand_in_worker, worker, checks, emulator_library],
  suite: 'grader',
  timeout: 300,
)
