nvcc = find_program('nvcc', '/usr/local/cuda/bin/nvcc')

# nvcc's dry run names its own header and library folders, whatever the packaging.
nvcc_plan = run_command(nvcc, '--dryrun', '-c', 'probe.cu', check: true).stderr()
cuda_include_dir = nvcc_plan.split('#$ INCLUDES=')[1].split('"-I')[1].split('"')[0]
cuda_library_dir = cuda_include_dir / '..' / 'lib'
cuda_headers_dep = declare_dependency(compile_args: ['-isystem', cuda_include_dir])

# The one statement of how CUDA code is compiled. Plain PTX with line tables stays in the object
# for the emulator; the host's line tables and frames let it name the line of an API call.
nvcc_flags = [
  '-std=c++20', '-O2', '-lineinfo', '-Xfatbin=-compress=false', '-DNVTX_DISABLE',
  '-ccbin', cpp.cmd_array()[-1],
  '-Xcompiler=-fPIC,-g1,-fno-optimize-sibling-calls,-Wall',
]
nvcc_arch_flags = ['-gencode=arch=compute_80,code=compute_80']
