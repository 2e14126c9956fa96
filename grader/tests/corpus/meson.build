corpus_test = executable('corpus_test', 'corpus_test.cpp', 'wrong_versions.cpp',
  '../../benchmarks/estimates/agreement.cpp', '../../benchmarks/estimates/versions.cpp',
  dependencies: [estimate_dep, grading_dep, gmock_dep, gtest_dep, json_dep, toml_dep],
  override_options: cold_unit,
  build_by_default: false,
)
foreach suite, filter : filters
  test('corpus', corpus_test, args: filter, suite: suite, is_parallel: false, timeout: 0,
    depends: [checks, worker, emulator_parts],
  )
endforeach
