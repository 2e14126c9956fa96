job_library = static_library('job', 'job.cpp',
  dependencies: [support_dep, json_dep],
  override_options: cold_unit,
)
job_dep = declare_dependency(link_with: job_library, dependencies: support_dep)

harness_library = static_library('harness',
  'compare.cpp', 'device.cpp', 'estimating.cpp', 'expectations.cpp', 'measuring.cpp',
  'outputs.cpp', 'probing.cpp', 'session.cpp', 'steps.cpp', 'trial.cpp', 'worker_link.cpp',
  dependencies: [job_dep, trace_dep],
  override_options: one_unit,
)
harness_dep = declare_dependency(
  link_with: harness_library,
  dependencies: [job_dep, trace_dep],
)

# It loads a lab's cases, which take the harness and GoogleTest from it.
checks = executable('warplab-checks', 'cases.cpp',
  dependencies: [harness_dep, gtest_dep],
  export_dynamic: true,
  override_options: ['optimization=0'],
)
