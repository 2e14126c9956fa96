gtest_main_dep = dependency('gtest_main', include_type: 'system')
subdir('trace')
subdir('reports')
subdir('student')
