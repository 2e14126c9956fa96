conformance_test = executable('conformance_test',
  'conformance_test.cpp', 'discarded_result_test.cpp', '../../emulator/runtime/discarded_result.cpp',
  dependencies: [standalone_dep, gtest_main_dep],
  override_options: cold_unit,
  build_by_default: false,
)
# Thrust and CUB take nvcc minutes, so they run only when asked for.
foreach name, filter : {'conformance': '-*thrust:*cub', 'thrust_and_cub': '*thrust:*cub'}
  test(name, conformance_test,
    args: '--gtest_filter=' + filter,
    depends: [worker, emulator_parts],
    suite: name == 'conformance' ? 'grader' : 'long',
    timeout: 1200,
  )
endforeach
