grader_include = include_directories('.')
fmt_dep = dependency('fmt', include_type: 'system')
json_dep = dependency('nlohmann_json', include_type: 'system')
gtest_dep = dependency('gtest', include_type: 'system')
threads_dep = dependency('threads')

# In dependency order: a folder may use only those above it.
subdir('toolchain')
subdir('trace')
subdir('emulator')
subdir('tests')
