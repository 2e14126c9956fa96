// What the files that allocate, and that copy to and from CUDA arrays, share.
#pragma once

#include "emulator/runtime/runtime.hpp"

namespace warplab::emulator {

// Both throw ApiFailure.
void allocate(ApiCall& call, void** pointer, MemoryKind kind, std::size_t size);
const CudaArray& array_of(ApiCall& call, cudaArray_const_t handle);

}  // namespace warplab::emulator
