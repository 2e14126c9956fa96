standalone_test = executable('standalone_test', 'run_command_test.cpp',
  dependencies: [toolchain_dep, json_dep, gmock_dep, gtest_main_dep],
  override_options: cold_unit,
  build_by_default: false,
)
foreach suite, filter : filters
  test('standalone', standalone_test, args: filter, suite: suite, timeout: 300,
    depends: [warplab, worker, emulator_parts],
  )
endforeach
