test('trace',
  executable('trace_test', 'advice_test.cpp', 'stream_test.cpp',
    dependencies: [trace_dep, gtest_main_dep],
    override_options: ['optimization=0', 'unity=on'],
  ),
  suite: 'grader',
)
