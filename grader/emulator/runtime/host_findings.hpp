// Words what the program's host code did wrong. The findings still need their lines.
#pragma once

#include <optional>

#include "emulator/runtime/runtime.hpp"

namespace warplab::emulator {

std::optional<Finding> explain_touch(Runtime& runtime, const host::Touch& touch);
// `who` made the access: "host code", "cudaMemcpy".
std::optional<Finding> explain_overrun(Runtime& runtime, const host::Touch& touch,
                                       const host::HostBuffer& buffer, std::string_view who);
std::optional<Finding> explain_fault(Runtime& runtime, Address address);

}  // namespace warplab::emulator
