#pragma once

#include <driver_types.h>

namespace warplab::host {

// As cudaGetErrorName and cudaGetErrorString word them, since programs print both.
const char* error_name(cudaError_t status);
const char* error_text(cudaError_t status);

}  // namespace warplab::host
