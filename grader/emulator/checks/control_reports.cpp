#include <fmt/core.h>

#include "emulator/checks/finding_log.hpp"
#include "emulator/checks/reports.hpp"

namespace warplab::emulator {
namespace {

constexpr std::string_view kDivergence = "barrier-divergence";
constexpr std::string_view kDivergenceCause =
    "Every thread of a block must reach the same __syncthreads(): move it out of the "
    "branch, or give the loop the same count in all threads.";

std::string name_first(const Warp& warp) { return name_lane(warp, first_lane(warp.active)); }

}  // namespace

void report_different_barriers(Warp& warp, const Instruction& barrier, const Instruction& other,
                               unsigned other_thread) {
  // The barrier that comes first in the code is the one that some threads skipped.
  const bool skipped_by_other = &barrier < &other;
  std::array lines{line_of(warp, barrier), other.line};
  std::array threads{warp.thread(first_lane(warp.active)), other_thread};
  if (!skipped_by_other) {
    std::swap(lines[0], lines[1]);
    std::swap(threads[0], threads[1]);
  }
  // From here on the threads are out of step, so every later barrier would be reported too.
  if (!is_news(warp, kDivergence, 0)) return;
  const Worker& worker = *warp.worker;
  const SourceLine& second = source_line(worker, lines[1]);
  add_finding(warp, kDivergence, lines[0],
              fmt::format("{} waits at this barrier, while {} waits at another, at line {}",
                          name_thread(worker, threads[0], warp.block->index),
                          name_thread(worker, threads[1], warp.block->index), second.line),
              kDivergenceCause)
      .other = second;
}

void report_skipped_barrier(Warp& warp, const Instruction& barrier, unsigned waiting_thread,
                            const Instruction& access, unsigned thread) {
  if (!is_news(warp, kDivergence, 0)) return;
  const Worker& worker = *warp.worker;
  const SourceLine& later = source_line(worker, access.line);
  add_finding(warp, kDivergence, barrier.line,
              fmt::format("{} waits at this barrier, while {} skips it and goes on to line {}",
                          name_thread(worker, waiting_thread, warp.block->index),
                          name_thread(worker, thread, warp.block->index), later.line),
              kDivergenceCause)
      .other = later;
}

void report_missing_members(Warp& warp, const Instruction& collective) {
  if (!is_news(warp, kDivergence, line_of(warp, collective))) return;
  const LaneMask members = warp.exchange.members[first_lane(warp.active)];
  add_finding(warp, kDivergence, line_of(warp, collective),
              fmt::format("{} waits for the lanes {:#010x} of its warp, but only {:#010x} get here",
                          name_first(warp), members, warp.active),
              "Every lane that the mask names must make the same call with the same mask: move it "
              "out of the branch, or narrow the mask.");
}

void report_stuck_barrier(Warp& warp, const Instruction& barrier) {
  add_finding(
      warp, kDivergence, line_of(warp, barrier),
      fmt::format("{} waits at a barrier that the other threads never reach", name_first(warp)),
      "The threads wait at barriers of different numbers, or the thread count is too high.");
  throw Stop{Fault::kHang};
}

void report_hang(Warp& warp, const Instruction& loop) {
  add_finding(warp, "hang", line_of(warp, loop),
              fmt::format("{} is still running here after its block has done millions of steps",
                          name_first(warp)),
              "The loop's condition never becomes false: its counter or stride is 0, it wraps "
              "around, or it waits for a flag that no thread sets.");
  throw Stop{Fault::kHang};
}

void report_assertion(Warp& warp, const Instruction& call, const std::string& condition) {
  add_finding(
      warp, "api-error", line_of(warp, call),
      fmt::format("{} fails the assertion `{}`", name_first(warp), condition),
      "A failed assertion ends the kernel, and every later CUDA call returns cudaErrorAssert.");
  throw Stop{Fault::kAssert};
}

void report_trap(Warp& warp, const Instruction& trap) {
  add_finding(warp, "api-error", line_of(warp, trap),
              fmt::format("{} aborts the kernel", name_first(warp)),
              "It ran __trap(), or a library did: grid.sync(), for one, needs "
              "cudaLaunchCooperativeKernel.");
  throw Stop{Fault::kTrap};
}

void report_stack_overflow(Warp& warp, const Instruction& call) {
  add_finding(
      warp, "out-of-bounds", line_of(warp, call),
      fmt::format("{} overflows its stack, {} calls deep", name_first(warp), warp.frame->depth),
      "The recursion never reaches its base case, or goes far too deep for a GPU thread.");
  throw Stop{Fault::kStackOverflow};
}

void report_bad_jump(Warp& warp, const Instruction& instruction, unsigned lane) {
  const Address target = warp.value(instruction.in[0], lane);
  const bool on_host =
      instruction.control == Control::kCall && target >> 20 != 0 && kUserSpace.holds(target);
  add_finding(
      warp, on_host ? "host-pointer" : "out-of-bounds", line_of(warp, instruction),
      fmt::format("{} jumps to {:#x}, which is no device code", name_lane(warp, lane), target),
      "A function pointer, or an object with virtual functions, must be made on the device.");
  throw Stop{Fault::kIllegalAddress};
}

void report_unsupported(Warp& warp, const Instruction& instruction, const std::string& feature) {
  const SourceLine& place = source_line(*warp.worker, line_of(warp, instruction));
  warp.worker->result.unsupported.push_back({feature, place.file, place.line});
  throw Stop{Fault::kUnsupported};
}

}  // namespace warplab::emulator
