project('warplab', 'cpp',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>=1.0.1',
  default_options: ['optimization=2', 'debug=false', 'warning_level=2'],
)

fs = import('fs')
cpp = meson.get_compiler('cpp')
if cpp.get_id() != 'gcc' or not cpp.version().version_compare('>=16')
  error('Warplab is built with GCC 16 or later. Run ./warplab, which provides it, or set CXX.')
endif
# Debian's Meson has no cpp_std for C++23.
add_project_arguments('-std=c++23', '-Wno-missing-field-initializers', language: 'cpp')
# A false alarm about any function that takes a temporary and returns a reference.
add_project_arguments('-Wno-dangling-reference', language: 'cpp')

# Meson runs this again when course.toml changes, as it does with each lab that is released.
fs.read('labs/course.toml')
labs = []
foreach file : run_command('sh', '-c', 'cd labs && ls */lab.toml', check: true).stdout().split()
  labs += fs.parent(file)
endforeach

subdir('grader')

# What the launcher builds: before Meson 1.7, `all` takes in every test as well.
alias_target('programs', warplab, worker, checks, guard, emulator_parts)

# `meson test --suite LAB` grades one lab. Alone, since a card times one thing at once.
lab_test = {'depends': [worker, checks, emulator_parts], 'is_parallel': false, 'timeout': 0,
            'workdir': meson.project_source_root()}
foreach lab : labs
  test('grade', warplab, suite: lab, verbose: true, kwargs: lab_test,
       args: ['check', lab, '--source', meson.project_source_root() / get_option('source')])
endforeach

# With solutions at hand, a bare `meson test` proves them, and leaves the unsolved labs out.
if fs.is_dir('solutions')
  foreach lab : labs
    test(lab, warplab, suite: 'solutions', args: ['check', lab, '--solutions'], kwargs: lab_test)
  endforeach
  test('validate', warplab, suite: 'solutions', kwargs: lab_test,
       args: ['validate', labs[-1], '--mutants', '--sample', '2', '--seed', '1'])
  test('validate_all', warplab, suite: 'long', kwargs: lab_test, args: 'validate')
  add_test_setup('course', is_default: true, exclude_suites: labs + 'long')
endif
