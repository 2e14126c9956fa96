// The CUDA runtime that this worker was given: NVIDIA's, or the emulator.
#pragma once

#include <stdexcept>
#include <string>

#include "emulator/runtime/control.hpp"
#include "host/functions.hpp"

namespace warplab {

// Call once, before anything else here.
void load_runtime(const std::string& path);

void* require_in_runtime(const char* name);

// The runtime's own version of a function, which the worker's forwarders do not see.
#define REAL(function)                                                   \
  ([] {                                                                  \
    static const auto address = reinterpret_cast<decltype(&::function)>( \
        warplab::require_in_runtime(WARPLAB_NAME_OF(function)));         \
    return address;                                                      \
  }())

// Null on a card.
emulator::Control* emulator_control();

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
