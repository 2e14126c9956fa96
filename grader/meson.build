grader_include = include_directories('.')
# std::format would add up to 3 s to each unit of a student's first build.
fmt_dep = declare_dependency(
  dependencies: dependency('fmt', include_type: 'system'),
  compile_args: '-DFMT_DEPRECATED_HEAVY_CORE',  # in fmt 12, core.h has no format() without it
)
json_dep = dependency('nlohmann_json', include_type: 'system')
gtest_dep = dependency('gtest', include_type: 'system')
threads_dep = dependency('threads')

# A student's first run waits for this build: a folder compiles as one unit, and code that no
# profile shows is not optimized.
one_unit = ['unity=on', 'unity_size=32']
cold_unit = one_unit + ['optimization=0']

# In dependency order: a folder may use only those above it.
subdir('support')
subdir('toolchain')
subdir('trace')
subdir('estimate')
subdir('host')
subdir('emulator')
subdir('emulator/runtime')
subdir('worker')
subdir('harness')
subdir('course')
subdir('grading')
subdir('reports')
subdir('student')
subdir('classroom')
subdir('standalone')
subdir('cli')
subdir('packaging')

# A handout has neither.
foreach folder : ['tests', 'benchmarks']
  if fs.is_dir(folder)
    subdir(folder)
  endif
endforeach
