classroom_test = executable('classroom_test',
  'class_run_test.cpp',
  'commands_test.cpp',
  'decisions_test.cpp',
  'dishonest_test.cpp',
  'gradebook_test.cpp',
  'handout_test.cpp',
  'intake_test.cpp',
  'machines_test.cpp',
  'sandbox_test.cpp',
  'screening_test.cpp',
  dependencies: [classroom_dep, gtest_main_dep],
  override_options: cold_unit,
  build_by_default: false,
)
foreach suite, filter : filters
  test('classroom', classroom_test, args: filter, suite: suite, timeout: 1200,
    depends: [warplab, guard, worker, checks, emulator_parts],
  )
endforeach
