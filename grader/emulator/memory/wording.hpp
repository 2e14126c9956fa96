// How findings speak of numbers, names and places in a buffer.
#pragma once

#include <cstdint>
#include <string>

#include "emulator/memory/allocation.hpp"

namespace warplab::emulator {

// "50,000"
std::string with_commas(std::int64_t number);

// "element 32 of the 32-float shared array `tile`", where `noun` is "shared array".
std::string describe_element(std::int64_t offset, std::size_t buffer_bytes, ElementType element,
                             const std::string& noun, const std::string& name);

// ", which was freed", and what usually leads to a use after that.
std::string_view freed_remark(const Allocation& freed);
std::string_view freed_cause(const Allocation& freed);

// Without return type and parameters: "scale<float>". A C name comes back as it is.
std::string function_name(const std::string& mangled);
// Without its scope: "tile".
std::string variable_name(const std::string& mangled);

}  // namespace warplab::emulator
