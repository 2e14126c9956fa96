# It comes with the compiler's linker; conda-forge's has the target's name in front.
target_name = run_command(host_compiler, '-dumpmachine', check: true).stdout().strip()
addr2line = find_program(fs.parent(host_compiler) / target_name + '-addr2line', 'addr2line')

# The worker loads this in place of libcudart.
emulator_library = shared_library('warplab_emulator',
  'api_copies.cpp',
  'api_device.cpp',
  'api_graph_nodes.cpp',
  'api_graphs.cpp',
  'api_launch.cpp',
  'api_memory.cpp',
  'api_properties.cpp',
  'api_registration.cpp',
  'api_streams.cpp',
  'api_textures.cpp',
  'control.cpp',
  'discarded_result.cpp',
  'fatbin.cpp',
  'given_buffers.cpp',
  'host_findings.cpp',
  'host_sites.cpp',
  'launch_limits.cpp',
  'line_table.cpp',
  'program_link.cpp',
  'progress_line.cpp',
  'queueing.cpp',
  'registers.cpp',
  'registry.cpp',
  'reporter.cpp',
  'runtime.cpp',
  'transfer.cpp',
  dependencies: [emulator_core_dep, host_common_dep, support_dep],
  link_args: ['-Wl,-Bsymbolic,--version-script=' + meson.current_source_dir() / 'exports.map'],
  link_depends: 'exports.map',
  cpp_args: ['-fno-semantic-interposition', '-DWARPLAB_ADDR2LINE="@0@"'.format(addr2line.full_path())],
  override_options: one_unit + ['optimization=1'],
)
emulator_parts = [emulator_library, thin_runtime, host_programs]
