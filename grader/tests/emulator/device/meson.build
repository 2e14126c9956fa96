device_test_ptx = []
foreach stem : ['clean', 'faulty', 'workloads']
  device_test_ptx += custom_target(stem + '.ptx',
    input: 'kernels' / stem + '.cu',
    output: stem + '.ptx',
    command: [nvcc, nvcc_flags, '-arch=compute_80', '-ptx', '@INPUT@', '-o', '@OUTPUT@'],
    depend_files: 'kernels/prelude.cuh',
  )
endforeach

test('emulator_device',
  executable('emulator_device_test', 'findings_test.cpp', 'launch_test.cpp', 'machine_code_test.cpp',
    'shortcuts_test.cpp', 'order_test.cpp', 'ptx_test.cpp',
    cpp_args: [
      '-DKERNEL_PTX_DIR="@0@"'.format(meson.current_build_dir()),
      '-DKERNEL_SOURCE_DIR="@0@"'.format(meson.current_source_dir() / 'kernels'),
    ],
    dependencies: [emulator_core_dep, gtest_main_dep],
    override_options: cold_unit,
    build_by_default: false,
  ),
  depends: device_test_ptx,
  suite: 'grader',
  timeout: 120,
)
