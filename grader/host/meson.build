# What both the program's process and the trusted one need.
host_common_dep = declare_dependency(
  link_with: static_library('host_common', 'connection.cpp', 'error_names.cpp', 'module_call.cpp',
    include_directories: grader_include,
    dependencies: cuda_headers_dep,
    gnu_symbol_visibility: 'hidden',
    override_options: one_unit,
  ),
  include_directories: grader_include,
  dependencies: [cuda_headers_dep, dl_dep, threads_dep],
  compile_args: '-Wno-deprecated-declarations',  # the table lists old functions too
)

# Stands in for libcudart. Its symbols have no versions, so objects from nvcc 12 and 13 both bind.
thin_runtime = shared_library('warplab_runtime', 'client.cpp', 'runtime_functions.cpp', 'sanitizer.cpp',
  dependencies: host_common_dep,
  # A program brings the older C++ library of nvcc's compiler.
  link_args: ['-static-libstdc++', '-Wl,-Bsymbolic,--version-script=' + meson.current_source_dir() / 'exports.map'],
  link_depends: 'exports.map',
  override_options: one_unit + ['optimization=1'],
)

# At a fixed address: a random one can lie where older sanitizers keep their heap.
host_programs = []
foreach name, libraries : {'warplab-host': [], 'warplab-checked-host': [sanitizer]}
  host_programs += executable(name, 'main.cpp',
    link_with: thin_runtime,
    link_args: ['-no-pie', '-Wl,--no-as-needed', thin_runtime.full_path(), libraries],
    build_rpath: fs.parent(sanitizer),
  )
endforeach
