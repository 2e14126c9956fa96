#include "worker/runtime.hpp"

#include <dlfcn.h>

namespace warplab {
namespace {

void* runtime_library = nullptr;

}  // namespace

void load_runtime(const std::string& path) {
  runtime_library = ::dlopen(path.c_str(), RTLD_NOW | RTLD_GLOBAL);
  if (runtime_library == nullptr) throw std::runtime_error(::dlerror());
}

void* find_in_runtime(const char* name) { return ::dlsym(runtime_library, name); }

void* require_in_runtime(const char* name) {
  if (void* address = find_in_runtime(name)) return address;
  throw std::runtime_error(std::string("this CUDA runtime has no ") + name);
}

CudaError::CudaError(cudaError_t failed)
    : std::runtime_error(std::string(REAL(cudaGetErrorName)(failed)) + ": " +
                         REAL(cudaGetErrorString)(failed)),
      status(failed) {}

}  // namespace warplab
