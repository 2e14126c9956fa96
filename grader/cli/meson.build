command_sources = [
  'autograde_command.cpp',
  'export_command.cpp',
  'grade_command.cpp',
  'replay_command.cpp',
  'handout_command.cpp',
  'instructor_options.cpp',
  'bench_command.cpp',
  'calibrate_command.cpp',
  'validate_command.cpp',
  'new_command.cpp',
  'tiers_command.cpp',
  'chosen_course.cpp',
  'list_command.cpp',
  'check_command.cpp',
  'run_command.cpp',
  'watch_command.cpp',
  'hint_command.cpp',
  'reset_command.cpp',
  'submit_command.cpp',
  'doctor_command.cpp',
  'student_loop.cpp',
  'test_command.cpp',
]
command_deps = [
  classroom_dep,
  reports_dep,
  standalone_dep,
  student_dep,
  zip_dep,
  classroom_dep,
]

# Apart from main.cpp, so that changing a command does not recompile the argument parser.
commands_library = static_library('commands', command_sources, 'commands.cpp',
  dependencies: command_deps,
  override_options: cold_unit,
)
warplab = executable('warplab', 'main.cpp',
  link_with: commands_library,
  dependencies: [command_deps, dependency('CLI11', include_type: 'system')],
  override_options: ['optimization=0'],
)
