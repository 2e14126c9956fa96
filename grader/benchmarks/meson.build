benchmark_sources = files('main.cpp', 'solutions/rows.cpp', 'verdict_rows.cpp')
benchmark_deps = [grading_dep, job_dep, json_dep]
benchmark_sources += files('emulator/rows.cpp')
benchmark_deps += standalone_dep
benchmark_sources += files('classroom/rows.cpp')

benchmark_programs = [
  executable('warplab-races', 'solutions/races.cpp', harness_main,
    '../checks/03_deep_copy/factors.cpp', '../checks/03_deep_copy/walk.cpp',
    dependencies: checks_dep,
    override_options: one_unit + ['optimization=1'],
    build_by_default: false,
  ),
]

benchmark_programs += executable('warplab-bench', benchmark_sources,
  dependencies: benchmark_deps,
  override_options: cold_unit,
  build_by_default: false,
)
subdir('estimates')
alias_target('benchmarks', benchmark_programs)
