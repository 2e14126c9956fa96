guard = executable('warplab-guard', 'guard.cpp',
  include_directories: grader_include,
  override_options: ['optimization=0'],
)
sandbox_sources = files('mounts.cpp', 'sandbox.cpp')
