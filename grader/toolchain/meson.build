nvcc = find_program('nvcc', '/usr/local/cuda/bin/nvcc')

# A toolkit accepts only compilers older than itself, so CUDA code has a g++ of its own.
# conda-forge puts one beside nvcc.
header_list = ''
refusals = ''
foreach name : [fs.parent(nvcc.full_path()) / 'g++', 'g++-15', 'g++-14', 'g++-13', 'g++-12', 'g++-11',
                '/usr/bin/g++', 'g++']
  candidate = find_program(name, required: false)
  if candidate.found()
    host_compiler = candidate.full_path()
    trial = run_command(nvcc, '-ccbin', host_compiler, '-M', '-x', 'cu', '/dev/null', check: false)
    if trial.returncode() == 0
      header_list = trial.stdout()
      break
    endif
    refusals += trial.stderr()
  endif
endforeach
if header_list == ''
  error(refusals + 'nvcc accepts none of the C++ compilers here. Install the g++ that this toolkit needs.')
endif

# Where nvcc itself finds its header, whatever the packaging. Debian's libraries are the system's.
cuda_include_dir = header_list.split('/cuda_runtime.h')[0].split()[-1]
cuda_library_dir = cuda_include_dir / '..' / 'lib'
if not fs.exists(cuda_library_dir / 'libcudart.so')
  in_system = run_command(host_compiler, '-print-file-name=libcudart.so', check: true).stdout().strip()
  cuda_library_dir = fs.is_absolute(in_system) ? fs.parent(in_system) : cuda_library_dir
endif
cuda_headers_dep = declare_dependency(compile_args: ['-isystem', cuda_include_dir])

include_folders = [cuda_include_dir]
search = run_command(host_compiler, '-E', '-v', '-x', 'c++', '/dev/null', check: true,
  env: {'LC_ALL': 'C', 'CPATH': '', 'CPLUS_INCLUDE_PATH': ''}).stderr()
foreach line : search.split('<...> search starts here:')[1].split('End of search list')[0].split('\n')
  if line.startswith(' /')
    include_folders += line.strip()
  endif
endforeach

ptxas = find_program(fs.parent(nvcc.full_path()) / 'ptxas', 'ptxas')
sanitizer = run_command(host_compiler, '-print-file-name=libasan.so', check: true).stdout().strip()
if not fs.is_absolute(sanitizer)
  error('The emulator checks host code with AddressSanitizer. Install libasan for ' + host_compiler)
endif

# The one statement of how CUDA code is compiled. Plain PTX with line tables stays in the object
# for the emulator; the host's line tables and frames let it name the line of an API call.
nvcc_flags = [
  '-std=c++20', '-O2', '-lineinfo', '-Xfatbin=-compress=false', '-DNVTX_DISABLE',
  '-ccbin', host_compiler,
  '-Xcompiler=-fPIC,-gdwarf-4,-g1,-fno-optimize-sibling-calls,-Wall',
  '-Xcompiler=-fno-crossjumping,-fno-tree-tail-merge',  # or two like calls would share one line
]
if host_machine.cpu_family() == 'aarch64'  # so that char means the same on a Mac as when graded
  nvcc_flags += ['-Xcompiler=-fsigned-char', '-Xcudafe=--signed_chars']
endif

toolkit_version = run_command(nvcc, '--version', check: true).stdout().split('release ')[1].split(',')[0]
if not toolkit_version.version_compare('>=12.0')
  error('Warplab needs CUDA Toolkit 12 or 13, and this nvcc is ' + toolkit_version)
endif

gpu_codes = run_command(nvcc, '--list-gpu-code', check: true).stdout().split()
if get_option('gpu_arch') not in ['auto'] + gpu_codes
  error('gpu_arch is "@0@"; CUDA @1@ accepts auto, @2@'.format(
    get_option('gpu_arch'), toolkit_version, ', '.join(gpu_codes)))
endif

# A lab's checks are compiled when they are first needed, by the compiler of the grader itself.
checks_compiler = [find_program(cpp.cmd_array()[-1]).full_path(), '-std=c++23', '-O2', '-fPIC',
  '-DFMT_DEPRECATED_HEAVY_CORE', '-idirafter', cuda_include_dir]
if get_option('werror')
  checks_compiler += ['-Wall', '-Wextra', '-Werror', '-Wno-missing-field-initializers']
endif
foreach library : [dependency('fmt'), gtest_dep]
  checks_compiler += ['-idirafter', library.get_variable('includedir')]
endforeach

configuration = configuration_data({
  'WARPLAB_CHECKS_COMPILER': '"' + '", "'.join(checks_compiler) + '"',
  'WARPLAB_NVCC_FLAGS': '"' + '", "'.join(nvcc_flags) + '"',
  'WARPLAB_INCLUDE_FOLDERS': '"' + '", "'.join(include_folders) + '"',
  'WARPLAB_ARCHITECTURES': ', '.join(gpu_codes).replace('sm_', ''),
})
foreach name, value : {
  'VERSION': meson.project_version(),
  'SOURCE_FOLDER': meson.project_source_root(),
  'BUILD_FOLDER': meson.project_build_root() / 'grader',
  'NVCC': nvcc.full_path(),
  'PTXAS': ptxas.full_path(),
  'SANITIZER_LIBRARY': sanitizer,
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
toolchain_library = static_library('toolchain', 'backend.cpp', 'cache.cpp', 'compiler.cpp', 'installation.cpp',
  dependencies: [support_dep, dl_dep],
  override_options: cold_unit,
)
toolchain_dep = declare_dependency(link_with: toolchain_library, dependencies: support_dep)
