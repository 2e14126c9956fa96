// Loading unset memory is no fault: it taints the value. The fault is reported, at the load, when a
// result computed from it reaches global memory, a branch, an address, an atomic or printf.
// A warp pays for none of this until it first loads an unset value.
#pragma once

#include "emulator/execution/warp.hpp"

namespace warplab::emulator {

struct Request;

// The operand's taints in the current frame.
RegisterTaint& taint_of(Warp& warp, const Operand& operand);

// Before an instruction runs: gives its results the taints of its sources.
[[gnu::noinline]] void pass_taint(Warp& warp, const Instruction& instruction);
[[gnu::noinline]] void check_decision(Warp& warp, const Instruction& instruction,
                                      const Operand& operand);
[[gnu::noinline]] void offer_taint(Warp& warp, const Instruction& collective);

[[gnu::noinline]] void taint_loaded(Warp& warp, const Request& request);
[[gnu::noinline]] void taint_stored(Warp& warp, const Request& request);
[[gnu::noinline]] void check_atomic_operands(Warp& warp, const Request& request);
// An atomic found its word unset.
[[gnu::noinline]] void update_unset(Warp& warp, const Request& request, unsigned lane);

// Offsets are into a frame's local memory.
const Taint* local_taint(const Frame& frame, std::uint32_t offset);
void set_local_taint(Frame& frame, std::uint32_t offset, std::uint32_t size, const Taint* taint);
void copy_local_taints(const Frame& from, std::uint32_t source, Frame& to, std::uint32_t target,
                       std::uint32_t size);

}  // namespace warplab::emulator
