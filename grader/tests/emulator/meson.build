conformance_test = executable('conformance_test',
  'conformance_test.cpp', 'discarded_result_test.cpp', '../../emulator/runtime/discarded_result.cpp',
  dependencies: [standalone_dep, gtest_main_dep],
  override_options: cold_unit,
  build_by_default: false,
)
# Most of the time is nvcc's, so Thrust and CUB compile beside the rest.
foreach name, filter : {'conformance': '-*thrust:*cub', 'thrust_and_cub': '*thrust:*cub'}
  test(name, conformance_test,
    args: '--gtest_filter=' + filter,
    depends: [worker, emulator_parts],
    suite: 'grader',
    timeout: 1200,
  )
endforeach
