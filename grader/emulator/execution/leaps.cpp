#include "emulator/execution/leaps.hpp"

#include <algorithm>
#include <cstring>

#include "emulator/execution/core.hpp"

namespace warplab::emulator {
namespace {

constexpr std::uint32_t kTripsUnwatched = 16;  // most loops end sooner
// Between leaps. A prime, so that no short cycle looks steady.
constexpr std::uint32_t kTripsApart = 61;
constexpr std::uint64_t kTripsToSpare = 2;
constexpr std::uint64_t kLowBits = 0x7fffffff;

std::uint64_t value_in(const std::vector<Row>& rows, const Operand& operand, unsigned lane) {
  std::uint64_t value = 0;
  std::memcpy(&value,
              reinterpret_cast<const std::byte*>(rows.data()) + operand.offset +
                  std::size_t{lane} * operand.bytes,
              operand.bytes);
  return value;
}

std::uint64_t magnitude(std::int64_t value) {
  return value < 0 ? -static_cast<std::uint64_t>(value) : value;
}

// Calls visit(lane, value, step) for each lane in which the register changes, if it is steady.
template <class Visit>
void for_each_step(const Warp& warp, const WatchedLoop& loop, const Operand& operand, Visit visit) {
  const auto as_signed = [&](std::uint64_t bits) -> std::int64_t {
    return operand.bytes == 4 ? static_cast<std::int32_t>(bits) : static_cast<std::int64_t>(bits);
  };
  Lanes<std::int64_t> steps{};
  bool steady = true;
  for_each_lane(warp.active, [&](unsigned lane) {
    const std::uint64_t second = value_in(loop.second, operand, lane);
    const std::uint64_t step = second - value_in(loop.first, operand, lane);
    steady &= as_signed(second + loop.watched * step - warp.value(operand, lane)) == 0;
    steps[lane] = as_signed(step);
  });
  for_each_lane(steady ? warp.active : 0, [&](unsigned lane) {
    if (steps[lane] != 0) visit(lane, warp.value(operand, lane), steps[lane]);
  });
}

std::uint64_t safe_trips(const Warp& warp, const WatchedLoop& loop) {
  const Function& function = *warp.frame->function;
  std::uint64_t trips = UINT64_MAX;
  for (const Operand& gap : function.gaps) {
    for_each_step(warp, loop, gap, [&](unsigned, std::int64_t value, std::int64_t step) {
      if (value == 0 || (value < 0) != (step < 0))
        trips = std::min(trips, magnitude(value) / magnitude(step));
    });
  }
  if (trips == UINT64_MAX) return 0;  // nothing says when the loop ends
  for (const Operand& operand : function.lasting) {
    if (operand.bytes != 4) continue;
    for_each_step(warp, loop, operand, [&](unsigned, std::uint64_t value, std::int64_t step) {
      trips = std::min(trips, ((step > 0 ? ~value : value) & kLowBits) / magnitude(step));
    });
  }
  return trips - std::min(trips, kTripsToSpare);
}

void leap(Warp& warp, WatchedLoop& loop) {
  Block& block = *warp.block;
  const bool has_barrier = block.barriers_passed != loop.barriers;
  const bool follows =
      has_barrier && block.leap.rank == loop.rank && block.leap.barriers == block.barriers_passed;
  if (!follows) block.leap = {loop.rank, block.barriers_passed, safe_trips(warp, loop)};
  const std::uint64_t trips = block.leap.trips;
  if (trips == 0) return;
  for (const Operand& operand : warp.frame->function->lasting) {
    for_each_step(warp, loop, operand, [&](unsigned lane, std::uint64_t value, std::int64_t step) {
      warp.set_value(operand, lane, value + trips * step);
    });
  }
  const std::uint64_t bytes =
      __uint128_t{warp.moved_bytes - loop.moved_bytes} * trips / loop.watched;
  loop.watched += trips;
  warp.moved_bytes += bytes;
  warp.core->moved_bytes += bytes;
  warp.core->result.leaped = true;
}

}  // namespace

void watch_loop(Warp& warp, const Edge& backward) {
  Frame& frame = *warp.frame;
  // The loops inside this one rank lower, and start afresh. So the innermost is the last.
  std::erase_if(frame.loops, [&](const WatchedLoop& loop) {
    return loop.rank < backward.rank || (loop.rank == backward.rank && loop.lanes != warp.active);
  });
  if (frame.loops.empty() || frame.loops.back().rank != backward.rank) {
    frame.loops.push_back({backward.rank, warp.active});
  }
  WatchedLoop& loop = frame.loops.back();
  const auto lasting =
      std::span(frame.storage).subspan(Frame::kScratchRows, frame.function->lasting_rows);
  if (++loop.trips == kTripsUnwatched) {
    loop.first.assign(lasting.begin(), lasting.end());
  } else if (loop.trips == kTripsUnwatched + 1) {
    loop.second.assign(lasting.begin(), lasting.end());
    loop.moved_bytes = warp.moved_bytes;
    loop.barriers = warp.block->barriers_passed;
  } else if (loop.trips > kTripsUnwatched) {
    ++loop.watched;
    if ((loop.trips - kTripsUnwatched - 1) % kTripsApart == 0) leap(warp, loop);
  }
}

}  // namespace warplab::emulator
