// Changes to a function's statements, made before they are decoded.
#pragma once

#include <cstdint>
#include <vector>

#include "emulator/ptx/syntax.hpp"

namespace warplab::emulator::ptx {

// How many statements' operands read each register.
std::vector<std::uint32_t> count_reads(const Body& body);

// Joins a product and the sum that uses it into one fma, as the card's assembler does.
void fuse_multiplies(Body& body);

// nvcc lays a function's local arrays side by side in one variable. This makes each a variable
// again.
void separate_local_variables(Body& body);

// Where nvcc can see that a float was never set, it computes with a NaN in its place. This puts a
// register that nothing writes there.
void restore_unset_operands(Body& body);

}  // namespace warplab::emulator::ptx
