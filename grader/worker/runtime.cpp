#include "worker/runtime.hpp"

#include <dlfcn.h>

namespace warplab {
namespace {

void* runtime_library = nullptr;
emulator::Control* control = nullptr;

}  // namespace

void load_runtime(const std::string& path) {
  runtime_library = ::dlopen(path.c_str(), RTLD_NOW | RTLD_GLOBAL);
  if (runtime_library == nullptr) throw std::runtime_error(::dlerror());
  if (void* function = ::dlsym(runtime_library, "warplab_emulator_control")) {
    control = reinterpret_cast<decltype(&warplab_emulator_control)>(function)();
  }
}

emulator::Control* emulator_control() { return control; }

void* require_in_runtime(const char* name) {
  if (void* address = ::dlsym(runtime_library, name)) return address;
  throw std::runtime_error(std::string("this CUDA runtime has no ") + name);
}

CudaError::CudaError(cudaError_t failed)
    : std::runtime_error(std::string(REAL(cudaGetErrorName)(failed)) + ": " +
                         REAL(cudaGetErrorString)(failed)),
      status(failed) {}

}  // namespace warplab
