// What the instructions of the tensor cores share.
#pragma once

#include <span>
#include <vector>

#include "emulator/instructions/decoder.hpp"
#include "emulator/instructions/fragments.hpp"

namespace warplab::emulator {

ProductShape product_shape(Decoder& d);

// These instructions have more operands than an Instruction, so they pass through Core::staged.
void stage(Decoder& d, unsigned first, std::span<const Operand> values);
std::vector<Operand> unstage(Decoder& d, unsigned first, unsigned count, unsigned bytes);

void decode_product(Decoder& d);

}  // namespace warplab::emulator
