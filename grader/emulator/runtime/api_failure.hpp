// How the inside of an API call gives up. `api_call` turns these into the returned status.
#pragma once

#include <driver_types.h>

#include <string>

namespace warplab::emulator {

struct ApiFailure {
  cudaError_t status;
  std::string cause;      // for the finding, should the program ignore the status
  bool reported = false;  // a finding already tells of it, or none should
  // No look at the status makes it right, unless the program asks for the last error.
  bool is_mistake_anyway = false;
};

// The program is right, but asks for something that the emulator lacks.
struct Refusal {
  std::string feature;
};

inline void require(bool condition, cudaError_t status, const char* cause) {
  if (!condition) throw ApiFailure{status, cause};
}

// What an out-parameter points to.
template <class T>
T& result(T* pointer) {
  require(pointer != nullptr, cudaErrorInvalidValue,
          "The pointer that should receive the result is null: pass a variable's address.");
  return *pointer;
}

inline void require_cache_config(cudaFuncCache config) {
  require(static_cast<unsigned>(config) <= cudaFuncCachePreferEqual, cudaErrorInvalidValue,
          "The preference is not a cudaFuncCache.");
}

inline void require_device(int device) {
  require(device == 0, cudaErrorInvalidDevice, "There is one device, and its number is 0.");
}

}  // namespace warplab::emulator
