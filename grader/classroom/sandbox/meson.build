guard = executable('warplab-guard', 'guard.cpp', override_options: ['optimization=0'])
sandbox_sources = files('mounts.cpp', 'sandbox.cpp')
