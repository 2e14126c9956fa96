#include "emulator/observers/problems.hpp"

#include <fmt/core.h>

namespace warplab::emulator {

void Problems::on(const Problem& problem) {
  Warp& warp = problem.warp;
  const std::uint32_t line = line_of(warp, problem.instruction);
  const auto report = [&](Topic kind, const std::string& what, std::string_view cause) {
    log_.add(kind, line,
             name_lane(warp, first_lane(warp.active >> problem.lane) + problem.lane) + " " + what,
             cause);
  };
  switch (problem.kind) {
    case Problem::kStray:
      return report_stray(warp, problem.instruction, problem.lane, problem.value);
    case Problem::kMisaligned:
      return report_misaligned(warp, problem.instruction, problem.lane, problem.value);
    case Problem::kBadFree:
      return report_bad_free(warp, problem.instruction, problem.lane, problem.value);
    case Problem::kOverflowedAddress:
    case Problem::kOverflowedBound:
      return report_overflow(problem);
    case Problem::kMissingMembers:
      if (!log_.is_new(warp, "barrier-divergence", line)) return;
      return report(
          "barrier-divergence",
          fmt::format("waits for the lanes {:#010x} of its warp, but only {:#010x} get here",
                      warp.exchange.members[first_lane(warp.active)], warp.active),
          "Every lane that the mask names must make the same call with the same mask: move it "
          "out of the branch, or narrow the mask.");
    case Problem::kStuckBarrier:
      return report(
          "barrier-divergence", "waits at a barrier that the other threads never reach",
          "The threads wait at barriers of different numbers, or the thread count is too high.");
    case Problem::kHang:
      return report(
          "hang", "is still running here after its block has done millions of steps",
          "The loop's condition never becomes false: its counter or stride is 0, it wraps "
          "around, or it waits for a flag that no thread sets.");
    case Problem::kAssertion:
      return report(
          "api-error", fmt::format("fails the assertion `{}`", problem.text),
          "A failed assertion ends the kernel, and every later CUDA call returns cudaErrorAssert.");
    case Problem::kTrap:
      return report("api-error", "aborts the kernel",
                    "It ran __trap(), or a library did: grid.sync(), for one, needs "
                    "cudaLaunchCooperativeKernel.");
    case Problem::kStackOverflow:
      return report(
          "out-of-bounds", fmt::format("overflows its stack, {} calls deep", warp.frame->depth),
          "The recursion never reaches its base case, or goes far too deep for a GPU thread.");
    case Problem::kBadTexture:
      return report("use-after-free", "uses a texture or surface object that does not exist",
                    "It was destroyed before the launch, or its creation failed.");
    case Problem::kOutsideSurface:
      return report("out-of-bounds", "reaches outside a surface",
                    "A surface's x counts bytes, so it is the column times the texel's size. y and "
                    "z count texels.");
    case Problem::kBadJump: {
      const bool on_host = problem.instruction.control == Control::kCall &&
                           problem.value >> 20 != 0 && kUserSpace.holds(problem.value);
      return report(
          on_host ? Topic("host-pointer") : Topic("out-of-bounds"),
          fmt::format("jumps to {:#x}, which is no device code", problem.value),
          "A function pointer, or an object with virtual functions, must be made on the device.");
    }
    case Problem::kUnsupported: {
      const SourceLine& place = source_line(log_.core(), line);
      log_.core().result.unsupported.push_back({std::string(problem.text), place.file, place.line});
    }
  }
}

}  // namespace warplab::emulator
