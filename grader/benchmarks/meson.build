benchmark_sources = files('main.cpp', 'solutions/rows.cpp', 'verdict_rows.cpp', 'emulator/rows.cpp',
  'heavy/rows.cpp', 'classroom/rows.cpp')
benchmark_deps = [grading_dep, job_dep, json_dep, standalone_dep]

benchmark_programs = []
benchmark_programs += executable('warplab-bench', benchmark_sources,
  dependencies: benchmark_deps,
  override_options: cold_unit,
  build_by_default: false,
)
opencl_dep = dependency('OpenCL', required: false)
if opencl_dep.found() and cpp.has_header('CL/opencl.hpp', dependencies: opencl_dep)
  benchmark_programs += executable('warplab-pocl', 'heavy/pocl.cpp',
    dependencies: [opencl_dep, fmt_dep],
    build_by_default: false,
  )
endif
subdir('estimates')
alias_target('benchmarks', benchmark_programs)
