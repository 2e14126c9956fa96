job_library = static_library('job', 'job.cpp',
  dependencies: [support_dep, json_dep],
  override_options: cold_unit,
)
job_dep = declare_dependency(link_with: job_library, dependencies: support_dep)

harness_library = static_library('harness',
  'compare.cpp', 'device.cpp', 'estimating.cpp', 'expectations.cpp', 'large_data.cpp',
  'measuring.cpp', 'probing.cpp', 'session.cpp', 'trial.cpp', 'worker_link.cpp',
  dependencies: [job_dep, trace_dep],
  override_options: one_unit,
)
harness_dep = declare_dependency(
  link_with: harness_library,
  dependencies: [job_dep, trace_dep],
)
harness_main = files('cases.cpp')
