nvcc = find_program('nvcc', '/usr/local/cuda/bin/nvcc')

# nvcc's dry run names its own header and library folders, whatever the packaging.
nvcc_plan = run_command(nvcc, '--dryrun', '-c', 'probe.cu', check: true).stderr()
cuda_include_dir = nvcc_plan.split('#$ INCLUDES=')[1].split('"-I')[1].split('"')[0]
cuda_library_dir = cuda_include_dir / '..' / 'lib'
cuda_headers_dep = declare_dependency(compile_args: ['-isystem', cuda_include_dir])

host_compiler = find_program(cpp.cmd_array()[-1]).full_path()

# The one statement of how CUDA code is compiled. Plain PTX with line tables stays in the object
# for the emulator; the host's line tables and frames let it name the line of an API call.
nvcc_flags = [
  '-std=c++20', '-O2', '-lineinfo', '-Xfatbin=-compress=false', '-DNVTX_DISABLE',
  '-ccbin', host_compiler,
  '-Xcompiler=-fPIC,-gdwarf-4,-g1,-fno-optimize-sibling-calls,-Wall',
  '-Xcompiler=-fno-crossjumping,-fno-tree-tail-merge',  # or two like calls would share one line
]
nvcc_arch_flags = ['-gencode=arch=compute_80,code=compute_80']

toolkit_version = run_command(nvcc, '--version', check: true).stdout().split('release ')[1].split(',')[0]
if not toolkit_version.version_compare('>=12.0')
  error('Warplab needs CUDA Toolkit 12 or 13, and this nvcc is ' + toolkit_version)
endif

gpu_codes = run_command(nvcc, '--list-gpu-code', check: true).stdout().split()
if get_option('gpu_arch') not in ['auto'] + gpu_codes
  error('gpu_arch is "@0@"; CUDA @1@ accepts auto, @2@'.format(
    get_option('gpu_arch'), toolkit_version, ', '.join(gpu_codes)))
endif

configuration = configuration_data({
  'WARPLAB_NVCC_FLAGS': '"' + '", "'.join(nvcc_flags) + '"',
  'WARPLAB_ARCHITECTURES': ', '.join(gpu_codes).replace('sm_', ''),
})
foreach name, value : {
  'VERSION': meson.project_version(),
  'SOURCE_FOLDER': meson.project_source_root(),
  'BUILD_FOLDER': meson.project_build_root() / 'grader',
  'NVCC': nvcc.full_path(),
  'TOOLKIT_VERSION': toolkit_version,
  'HOST_COMPILER': host_compiler,
  'CUDA_INCLUDE_FOLDER': cuda_include_dir,
  'CUDA_LIBRARY_FOLDER': cuda_library_dir,
  'GPU_RUNTIME_LIBRARY': cuda_library_dir / 'libcudart.so.' + toolkit_version.split('.')[0],
  'BACKEND': get_option('gpu_backend'),
  'ARCHITECTURE': get_option('gpu_arch'),
}
  configuration.set_quoted('WARPLAB_' + name, value)
endforeach
configure_file(output: 'configuration.hpp', configuration: configuration)

dl_dep = cpp.find_library('dl')
toolchain_library = static_library('toolchain', 'backend.cpp', 'compiler.cpp', 'installation.cpp',
  dependencies: [support_dep, dl_dep],
  override_options: cold_unit,
)
toolchain_dep = declare_dependency(link_with: toolchain_library, dependencies: support_dep)
