// Finds the PTX in what nvcc embeds in an object.
#pragma once

#include <string>
#include <vector>

#include "emulator/memory/host_side.hpp"

namespace warplab::emulator {

// `image` is what __cudaRegisterFatBinary receives, or the bytes of an `nvcc -fatbin` file. There
// is one text for each linked file that holds uncompressed PTX.
std::vector<std::string> ptx_modules_in(Address image, HostSide& host, bool& is_linked);

}  // namespace warplab::emulator
