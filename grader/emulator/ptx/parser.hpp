// Text that is not PTX gives a std::runtime_error that names the line.
#pragma once

#include <string_view>

#include "emulator/ptx/lexer.hpp"
#include "emulator/ptx/syntax.hpp"

namespace warplab::emulator::ptx {

// Leaves function bodies as text: most kernels of a library are never launched.
Module parse_module(std::string_view text);
Body parse_body(const Module& module, const Function& function);

// From the state space up to the "," or ";".
Variable parse_variable(Lexer& lexer);

}  // namespace warplab::emulator::ptx
