// The CUDA runtime that this worker was given: NVIDIA's, or the emulator.
#pragma once

// The worker defines some of these itself, for modules to call.
#pragma GCC visibility push(default)
#include <cuda_runtime_api.h>

// What nvcc's generated code calls to announce device code.
extern "C" {
void** __cudaRegisterFatBinary(void* wrapper);
void __cudaRegisterFatBinaryEnd(void** image);
void __cudaRegisterFunction(void**, const char*, char*, const char*, int, void*, void*, void*,
                            void*, int*);
}
#pragma GCC visibility pop

#include <stdexcept>
#include <string>

namespace warplab {

// Call once, before anything else here.
void load_runtime(const std::string& path);

// Null when the runtime has no such function.
void* find_in_runtime(const char* name);
void* require_in_runtime(const char* name);

// The runtime's own version of a function, which the worker's forwarders do not see.
#define REAL(function)                                                                   \
  ([] {                                                                                  \
    static const auto address =                                                          \
        reinterpret_cast<decltype(&::function)>(warplab::require_in_runtime(#function)); \
    return address;                                                                      \
  }())

// Calls one of the emulator's hooks; on a card, does nothing.
template <class... Arguments>
void tell_emulator(const char* hook, Arguments... arguments) {
  if (void* address = find_in_runtime(hook)) {
    reinterpret_cast<void (*)(Arguments...)>(address)(arguments...);
  }
}

struct CudaError : std::runtime_error {
  explicit CudaError(cudaError_t failed);

  cudaError_t status;
};

inline void check(cudaError_t status) {
  if (status != cudaSuccess) throw CudaError(status);
}

class DeviceBytes {
 public:
  explicit DeviceBytes(std::size_t bytes) { check(REAL(cudaMalloc)(&data_, bytes)); }
  DeviceBytes(const DeviceBytes&) = delete;
  DeviceBytes& operator=(const DeviceBytes&) = delete;
  ~DeviceBytes() { REAL(cudaFree)(data_); }  // a failure shows at the next checked call

  void* data() const { return data_; }

 private:
  void* data_ = nullptr;
};

}  // namespace warplab
