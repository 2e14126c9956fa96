benchmark_programs += executable('warplab-estimates', 'main.cpp', 'agreement.cpp', 'versions.cpp',
  dependencies: benchmark_deps,
  override_options: cold_unit,
  build_by_default: false,
)
