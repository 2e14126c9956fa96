conformance_test = executable('conformance_test',
  'conformance_test.cpp', 'discarded_result_test.cpp', '../../emulator/runtime/discarded_result.cpp',
  dependencies: [standalone_dep, gtest_main_dep],
  override_options: cold_unit,
  build_by_default: false,
)
foreach suite, filter : filters
  test('conformance', conformance_test, args: filter, suite: suite, timeout: 1200,
    depends: [worker, emulator_parts],
  )
endforeach
