gtest_main_dep = dependency('gtest_main', include_type: 'system')
gmock_dep = dependency('gmock', include_type: 'system')

# What would take CI past its time is in the suite `long`.
slow_tests = ':'.join([
  '*thrust', '*cub', 'Dishonest.Hiding*', 'Dishonest.Running*', 'Dishonest.Taking*', 'Typing.AnyMix*',
  'OtherMachines.*', 'MachineFault.APause*', 'RunCommand.Builds*', '*/child_launches',
])
filters = {'grader': '--gtest_filter=-' + slow_tests, 'long': '--gtest_filter=' + slow_tests}

subdir('trace')
subdir('reports')
subdir('student')
subdir('classroom')
subdir('emulator')
subdir('standalone')
subdir('estimate')
subdir('emulator/device')
subdir('grading')
subdir('corpus')
