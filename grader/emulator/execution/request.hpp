// One warp's memory instruction, split by the regions that its lanes reach.
#pragma once

#include "emulator/execution/core.hpp"

namespace warplab::emulator {

struct Request {
  const Instruction* instruction;
  const Region* region;
  const Shape* shape;
  Address start;  // what the shape's steps are added to
  LaneMask lanes;
  LaneMask follows;  // as in the shape, but among these lanes only
  LaneMask repeats;
  bool continued;  // other lanes of the instruction have reached another region of this space
  bool has_all_in_region;  // also the lanes that are not active

  Address address(unsigned lane) const { return start + shape->steps[lane]; }
  std::size_t offset(unsigned lane) const { return address(lane) - region->origin; }
  std::byte* bytes(unsigned lane) const { return region->bytes_at(address(lane), lane); }
  LaneMask run_starts() const { return lanes & ~follows; }
};

// A copy of where a request's bytes are, which stays in registers while memory is written.
struct Layout {
  explicit Layout(const Request& request)
      : data(request.region->data),
        steps(request.shape->steps.data()),
        start(request.start - request.region->origin),
        lane_stride(request.region->lane_stride) {}

  std::size_t offset(unsigned lane) const { return start + steps[lane]; }
  // Among the bytes of all lanes, where each has its own.
  std::size_t index(unsigned lane) const { return offset(lane) + lane * lane_stride; }
  std::byte* bytes(unsigned lane) const { return data + index(lane); }

  std::byte* data;
  const std::int64_t* steps;
  std::size_t start;
  std::size_t lane_stride;
};

// A run is neighbouring lanes whose bytes are contiguous. This calls visit(lane, count) for runs
// that end at each multiple of `Stretch` bytes, if that is not 0.
template <unsigned Width, std::size_t Stretch = 0, class Visit>
void for_each_run(const Request& request, Visit visit) {
  for (LaneMask rest = request.lanes; rest != 0;) {
    const unsigned lane = first_lane(rest);
    unsigned count = 1 + std::countr_one(request.follows >> lane >> 1);
    if constexpr (Stretch != 0) {
      count = std::min<unsigned>(count, (Stretch - request.offset(lane) % Stretch) / Width);
    }
    // Constants let the compiler unroll.
    if (count == kLanes) return visit(0, kLanes);
    if (Width == kWordBytes && count == kLanes / 2) {
      visit(lane, kLanes / 2);
    } else {
      visit(lane, count);
    }
    rest &= ~lowest_lanes(lane + count);
  }
}

// Whether that is quicker than going lane by lane.
template <unsigned Width>
bool has_long_runs(const Request& request) {
  constexpr int kFewRuns = 4;
  return Width >= kWordBytes && std::popcount(request.run_starts()) <= kFewRuns;
}

// The region that holds `bytes` at a generic address, or null.
inline const Region* find_region(Warp& warp, Address address, std::size_t bytes, Region& scratch) {
  const Region* region = nullptr;
  const std::size_t shared_slot = slot_of(address - kSharedWindow.base);
  if (shared_slot < warp.block->shared.size()) {
    region = &warp.block->shared[shared_slot];
  } else if (address - kSharedWindow.base < kDeviceWindow.base - kSharedWindow.base) {
    region = find_private_region(warp, address, scratch);
  } else {
    region = warp.core->regions.find(address);
  }
  return region != nullptr && region->holds(address, bytes) ? region : nullptr;
}

inline bool may_reach(const Access& access, const Region& region) {
  if (region.read_only && access.kind != Access::kLoad) return false;
  if (access.space == Space::kGeneric || access.space == region.space) return true;
  // A pointer parameter is taken for global, though it may point to a __constant__ array; and a
  // device function's parameters lie in local memory.
  return access.space == Space::kGlobal
             ? region.space == Space::kConstant
             : access.space == Space::kParameter && region.frame != nullptr;
}

// Brings the instruction's shape up to date, and returns the first active lane's address.
inline Address locate(const Warp& warp, const Instruction& instruction, Shape& shape,
                      unsigned width) {
  const auto match = [&](const auto* bases) -> Address {
    shape.match(bases, bases[first_lane(warp.active)], width);
    return bases[first_lane(warp.active)] + instruction.immediate;
  };
  const Operand& base = instruction.in[0];
  const Address address =
      base.bytes == 8 ? match(warp.at<std::uint64_t>(base)) : match(warp.at<std::uint32_t>(base));
  return instruction.access.space == Space::kShared ? kSharedWindow.base + (address & UINT32_MAX)
                                                    : address;
}

// Keeps the lanes that are in the request's region, and reports any that is misaligned.
inline void check_each_lane(Warp& warp, Request& request, unsigned width) {
  const Address room = request.region->size - width;
  const Address begin = request.region->begin;
  request.lanes &=
      lanes_where([&](unsigned lane) { return request.address(lane) - begin <= room; });
  if (request.shape->aligned && (request.start & (width - 1)) == 0) return;
  for_each_lane(request.lanes, [&](unsigned lane) {
    const Address address = request.address(lane);
    if ((address & (width - 1)) != 0)
      end_launch_with({Problem::kMisaligned, warp, *request.instruction, lane, address});
  });
}

// Calls `serve` with each request, and reports the lanes that are in none. Returns those.
template <class Serve>
LaneMask for_each_request(Warp& warp, const Instruction& instruction, unsigned width, Serve serve) {
  Shape& shape = warp.core->shapes[instruction.access.site];
  const Address start = locate(warp, instruction, shape, width);
  LaneMask strays = 0;
  unsigned spaces_seen = 0;
  for (LaneMask rest = warp.active; rest != 0;) {
    const unsigned lane = first_lane(rest);
    const Address address = start + shape.steps[lane];
    const Region* region = find_region(warp, address, width, warp.core->local_region);
    if (region == nullptr || !may_reach(instruction.access, *region)) {
      stray(warp, instruction, lane, address);
      strays |= kLaneBit[lane];
      rest &= rest - 1;
      continue;
    }
    const unsigned space_bit = 1U << static_cast<unsigned>(region->space);
    Request request{&instruction, region, &shape, start,
                    rest,         0,      0,      (spaces_seen & space_bit) != 0};
    spaces_seen |= space_bit;
    request.has_all_in_region =
        rest == warp.active && shape.aligned && (start & (width - 1)) == 0 &&
        region->holds(start + shape.lowest, width) && region->holds(start + shape.highest, width);
    if (!request.has_all_in_region) check_each_lane(warp, request, width);
    if (instruction.access.kind != Access::kLoad) region->end_quiet();
    const LaneMask pairs = region->frame == nullptr ? request.lanes & request.lanes << 1 : 0;
    request.follows = shape.follows & pairs;
    request.repeats = shape.repeats & pairs;
    if (warp.core->is_sample() && region->space == Space::kGlobal && instruction.access.counted) {
      const std::uint64_t bytes = std::popcount(request.lanes & ~request.repeats) * width;
      warp.moved_bytes += bytes;
      warp.core->moved_bytes += bytes;
    }
    serve(request);
    rest &= ~request.lanes;
  }
  return strays;
}

}  // namespace warplab::emulator
