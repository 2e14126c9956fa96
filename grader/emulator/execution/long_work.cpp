#include "emulator/execution/long_work.hpp"

#include <cmath>
#include <set>

#include "emulator/execution/core.hpp"

namespace warplab::emulator {
namespace {

constexpr std::uint64_t kReviewsInLimit = 16;
constexpr double kMostReviewsLeft = 4096;  // about a quarter of an hour

double number_in(const std::byte* values, Type type, unsigned lane) {
  const auto as = [&]<class T>(T) {
    return static_cast<double>(reinterpret_cast<const T*>(values)[lane]);
  };
  if (type.kind == Type::kFloat) return type.bytes == 8 ? as(0.0) : as(0.0F);
  if (type.kind == Type::kSigned) return type.bytes == 8 ? as(std::int64_t{}) : as(std::int32_t{});
  return type.bytes == 8 ? as(std::uint64_t{}) : as(std::uint32_t{});
}

}  // namespace

void LongWork::start(const Launch& launch) {
  deadline_ = launch.work_limit;
  next_review = launch.allows_long_work ? deadline_ / kReviewsInLimit : deadline_;
  has_given_up_ = false;
  live_threads_ = 0;
  gaps_.clear();
}

void LongWork::review(Warp& warp, const Instruction& instruction) {
  const Launch& launch = *warp.core->launch;
  const std::uint64_t work = warp.block->work;
  warp.core->stop_if_asked();
  if (launch.allows_long_work && !has_given_up_ && has_progressed(warp))
    deadline_ = work + launch.work_limit;
  if (work > deadline_) end_launch_with({Problem::kHang, warp, instruction});
  next_review = work + launch.work_limit / kReviewsInLimit;
}

bool LongWork::has_progressed(Warp& running) {
  bool has_shrunk = false;
  unsigned live_threads = 0;
  for (const Warp& warp : running.block->warps()) {
    live_threads += std::popcount(warp.live);
    std::set<Frame*> frames;
    const auto add_with_callers = [&](Frame* frame) {
      while (frame != nullptr && frames.insert(frame).second) frame = frame->caller;
    };
    if (&warp == &running) add_with_callers(warp.frame);
    for (const Path& path : warp.paths) add_with_callers(path.frame);
    for (Frame* frame : frames) has_shrunk |= has_a_gap_shrunk(warp, *frame);
  }
  const bool have_exited = live_threads < std::exchange(live_threads_, live_threads);
  if (have_exited) gaps_.clear();
  return has_shrunk || have_exited;
}

// A gap that has ever grown is that of an inner loop, or of a counter that wraps around.
bool LongWork::has_a_gap_shrunk(const Warp& warp, Frame& frame) {
  const auto values_of = [&](const Operand& operand) {
    return (operand.is_register() ? frame.registers() : warp.core->constants()) + operand.offset;
  };
  bool has_shrunk = false;
  for (const LoopTest& test : frame.function->loop_tests) {
    double size = 0;
    for_each_lane(frame.lanes, [&](unsigned lane) {
      size += std::abs(number_in(values_of(test.sides[0]), test.type, lane) -
                       number_in(values_of(test.sides[1]), test.type, lane));
    });
    Gap& gap = gaps_[{&frame, &test}];
    // Both sides are 0 until the loop starts.
    gap.has_grown |= gap.size != 0 && !(size <= gap.size);
    has_shrunk |= !gap.has_grown && size < (gap.size - size) * kMostReviewsLeft;
    gap.size = size;
  }
  return has_shrunk;
}

}  // namespace warplab::emulator
