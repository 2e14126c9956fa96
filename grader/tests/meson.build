gtest_main_dep = dependency('gtest_main', include_type: 'system')
gmock_dep = dependency('gmock', include_type: 'system')

# What would take CI past its time is in the suite `long`.
slow_tests = ':'.join([
  '*thrust', '*cub', '*/child_launches', '*/textures', '*/tensor_cores', '*/groups', '*/toolkit',
  'Dishonest.Hiding*', 'Dishonest.Running*', 'Dishonest.Taking*', 'Typing.AnyMix*', 'OtherMachines.*',
  'Screening.Passes*', 'Screening.RefusesAReadyMade*', 'RunCommand.Builds*', 'Grading.TheArenas*',
  'MachineFault.APause*', 'MachineFault.ADamaged*', 'MachineFault.AWorkerOrAHost*',
  'Right.*', 'Unusual.*', 'Advice.*', 'EstimatedTiers.reward*',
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
