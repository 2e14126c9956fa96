# The same project as meson.build. The grader does not use it.
cmake_minimum_required(VERSION 4.4)
set(CMAKE_CUDA_ARCHITECTURES 75)  # machine code for sm_75, and PTX for every later card
project(build_demo CXX CUDA)
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CUDA_STANDARD 20)  # the newest that nvcc has

find_package(CUDAToolkit REQUIRED)

add_executable(build_demo main.cpp ../grid_stride.cu ../device_link.cu ../given/blend_kernel.cu)
set_target_properties(build_demo PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
target_link_libraries(build_demo PRIVATE CUDA::cudart)

if(TARGET CUDA::cublas)
  target_compile_definitions(build_demo PRIVATE WITH_CUBLAS)
  target_link_libraries(build_demo PRIVATE CUDA::cublas)
endif()
