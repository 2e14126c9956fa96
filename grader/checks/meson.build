# Every .cpp file in a lab's folder here is part of its checks.
check_sources = []
foreach lab : labs
  check_sources += run_command('find', lab, '-name', '*.cpp', check: true).stdout().strip().split('\n')
endforeach

checks_dep = declare_dependency(
  include_directories: labs_include,
  dependencies: [harness_dep, gtest_dep, cuda_headers_dep],
)
checks = executable('warplab-checks', check_sources, harness_main,
  dependencies: checks_dep,
  override_options: one_unit,
)
