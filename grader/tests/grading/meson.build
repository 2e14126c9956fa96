stand_in_worker = executable('stand_in_worker', '../harness/stand_in_worker.cpp',
  dependencies: support_dep,
  override_options: ['optimization=0'],
  build_by_default: false,
)
# One program for the folders below the command line: GoogleMock is slow to compile.
grading_test = executable('grading_test',
  '../support/support_test.cpp', '../course/course_test.cpp', '../harness/calls_test.cpp',
  '../harness/compare_test.cpp', '../../host/module_call.cpp',
  '../harness/measuring_test.cpp', 'grader_test.cpp', 'machine_fault_test.cpp', 'scoring_test.cpp',
  'source_edits_test.cpp', '../structure/folders_test.cpp', '../structure/function_table_test.cpp',
  cpp_args: '-DSTAND_IN_WORKER="@0@"'.format(stand_in_worker.full_path()),
  dependencies: [cuda_headers_dep, grading_dep, harness_dep, gtest_main_dep, gmock_dep],
  export_dynamic: true,
  override_options: cold_unit,
  build_by_default: false,
)
foreach suite, filter : filters
  test('grading', grading_test, args: filter, suite: suite, timeout: 300,
    depends: [stand_in_worker, worker, checks, emulator_parts],
  )
endforeach
