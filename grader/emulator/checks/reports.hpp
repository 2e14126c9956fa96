// Turns what the checks notice into findings: one for each kind and source line. Those that cannot
// return end the launch.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "emulator/execution/region.hpp"
#include "emulator/execution/warp.hpp"

namespace warplab::emulator {

struct Request;

// The user's innermost line, as an index into Program::lines: in a library function, the call's.
std::uint32_t line_of(const Warp& warp, const Instruction& instruction);

// As on a card, an access near a buffer does not end the launch. It is not carried out.
[[gnu::noinline]] void report_stray(Warp& warp, const Instruction& instruction, unsigned lane,
                                    Address address);
[[noreturn]] void report_misaligned(Warp& warp, const Instruction& instruction, unsigned lane,
                                    Address address);
void report_race(Warp& warp, const Request& request, unsigned lane, Record earlier,
                 const Instruction& first);
// `how` ends the sentence "and line 12 ...".
void report_unset(Warp& warp, const Taint& taint, const Instruction& use, std::string_view how);
// A 32-bit value has overflowed. `meant` is what the program would have had with wider ones.
[[noreturn]] void report_overflowed_address(Warp& warp, const Instruction& check, unsigned lane,
                                            const Allocation& buffer, Address meant, Address got);
[[noreturn]] void report_overflowed_bound(Warp& warp, const Instruction& check, unsigned lane,
                                          std::int64_t meant, std::int64_t got);
void report_bad_free(Warp& warp, const Instruction& instruction, unsigned lane, Address address);

void report_different_barriers(Warp& warp, const Instruction& barrier, const Instruction& other,
                               unsigned other_thread);
void report_skipped_barrier(Warp& warp, const Instruction& barrier, unsigned waiting_thread,
                            const Instruction& access, unsigned thread);
void report_missing_members(Warp& warp, const Instruction& collective);
[[noreturn]] void report_stuck_barrier(Warp& warp, const Instruction& barrier);
[[noreturn]] void report_hang(Warp& warp, const Instruction& loop);
[[noreturn]] void report_assertion(Warp& warp, const Instruction& call,
                                   const std::string& condition);
[[noreturn]] void report_trap(Warp& warp, const Instruction& trap);
[[noreturn]] void report_stack_overflow(Warp& warp, const Instruction& call);
[[noreturn]] void report_bad_jump(Warp& warp, const Instruction& instruction, unsigned lane);
[[noreturn]] void report_unsupported(Warp& warp, const Instruction& instruction,
                                     const std::string& feature);

// A read that races often finds its memory unset as well: that is one mistake, not two.
void drop_side_effects(std::vector<Finding>& findings);

}  // namespace warplab::emulator
