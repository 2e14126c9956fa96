# A project of its own, to copy from. The grader does not use it.
project('build_demo', 'cpp', 'cuda',
  default_options: ['buildtype=release', 'cpp_std=c++20', 'cuda_std=c++20'],
)

# Machine code for sm_75, and PTX for every later card.
architectures = ['-gencode=arch=compute_75,code=sm_75', '-gencode=arch=compute_75,code=compute_75']
add_project_arguments(architectures, '-rdc=true', language: 'cuda')
add_project_link_arguments(architectures, language: 'cuda')

runtime = dependency('cuda', modules: ['cudart'])
cublas = dependency('cuda', modules: ['cublas'], required: false)

executable('build_demo',
  'main.cpp', '../grid_stride.cu', '../device_link.cu', '../given/blend_kernel.cu',
  cpp_args: cublas.found() ? ['-DWITH_CUBLAS'] : [],
  dependencies: [runtime, cublas],
  link_language: 'cuda',  # nvcc runs the device linker
)
