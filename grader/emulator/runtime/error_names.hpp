#pragma once

#include <driver_types.h>

namespace warplab::emulator {

// As cudaGetErrorName and cudaGetErrorString word them, since programs print both.
const char* error_name(cudaError_t status);
const char* error_text(cudaError_t status);

}  // namespace warplab::emulator
