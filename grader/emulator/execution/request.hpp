// One warp's memory instruction, split by the regions that its lanes reach.
#pragma once

#include "emulator/checks/reports.hpp"
#include "emulator/execution/worker.hpp"

namespace warplab::emulator {

struct Request {
  const Instruction* instruction;
  const Region* region;
  LaneMask lanes;
  LaneMask follows;  // lanes whose bytes come right after those of the lane before
  LaneMask repeats;  // lanes with the same address as the lane before
  bool continued;    // other lanes of the instruction have reached another region of this space
  // Each address is also compared with the one before it, so the first has one to spare.
  std::array<Address, kLanes + 4> padded;

  Address* addresses() { return padded.data() + 4; }
  const Address* addresses() const { return padded.data() + 4; }
  std::size_t offset(unsigned lane) const { return addresses()[lane] - region->origin; }
  std::byte* bytes(unsigned lane) const { return region->bytes_at(addresses()[lane], lane); }
  LaneMask run_starts() const { return lanes & ~follows; }
};

// The region that holds `bytes` at a generic address, or null.
inline const Region* find_region(Warp& warp, Address address, std::size_t bytes, Region& scratch) {
  const Region* region = nullptr;
  const std::size_t shared_slot = slot_of(address - kSharedWindow.base);
  if (shared_slot < warp.block->shared.size()) {
    region = &warp.block->shared[shared_slot];
  } else if (address - kSharedWindow.base < kDeviceWindow.base - kSharedWindow.base) {
    region = find_private_region(warp, address, scratch);
  } else {
    region = warp.worker->regions.find(address);
  }
  return region != nullptr && region->holds(address, bytes) ? region : nullptr;
}

inline bool may_reach(const Access& access, const Region& region) {
  const bool read_only = region.space == Space::kConstant || region.space == Space::kParameter;
  if (read_only && access.kind != Access::kLoad) return false;
  if (access.space == Space::kGeneric || access.space == region.space) return true;
  // A pointer parameter is taken for global, though it may point to a __constant__ array; and a
  // device function's parameters lie in local memory.
  return access.space == Space::kGlobal
             ? region.space == Space::kConstant
             : access.space == Space::kParameter && region.frame != nullptr;
}

inline void compute_addresses(const Warp& warp, const Instruction& instruction,
                              Address* addresses) {
  const bool shared = instruction.access.space == Space::kShared;
  const Address kept = shared ? UINT32_MAX : UINT64_MAX;
  const Address window = shared ? kSharedWindow.base : 0;
  const Address offset = instruction.immediate;
  const auto add_offset = [&](const auto* bases) {
#pragma GCC ivdep
#pragma GCC unroll 8
    for (unsigned lane = 0; lane < kLanes; ++lane)
      addresses[lane] = ((bases[lane] + offset) & kept) | window;
  };
  if (instruction.in[0].bytes == 8) {
    add_offset(warp.at<std::uint64_t>(instruction.in[0]));
  } else {
    add_offset(warp.at<std::uint32_t>(instruction.in[0]));
  }
}

// Calls `serve` with each request, and reports the lanes that are in none. Returns those.
template <class Serve>
LaneMask for_each_request(Warp& warp, const Instruction& instruction, unsigned width, Serve serve) {
  Request request;
  request.instruction = &instruction;
  Address* addresses = request.addresses();
  const Address* previous = addresses - 1;
  request.padded[3] = 0;
  compute_addresses(warp, instruction, addresses);

  // The commonest shapes need only their ends checked.
  const Address start = addresses[first_lane(warp.active)];
  Address off_line = 0;
  Address off_point = 0;
#pragma GCC unroll 8
  for (Address lane = 0; lane < kLanes; ++lane) {
    off_line |= addresses[lane] - lane * width - start;
    off_point |= addresses[lane] - start;
  }
  const bool regular = (off_line == 0 || off_point == 0) && start % width == 0;
  LaneMask follows = off_line == 0 ? kAllLanes : 0;
  LaneMask repeats = off_point == 0 ? kAllLanes : 0;
  if (!regular) {
    follows = lanes_where([&](unsigned lane) { return addresses[lane] == previous[lane] + width; });
    repeats = lanes_where([&](unsigned lane) { return addresses[lane] == previous[lane]; });
  }

  LaneMask strays = 0;
  unsigned spaces_seen = 0;
  Region scratch;
  for (LaneMask rest = warp.active; rest != 0;) {
    const unsigned lane = first_lane(rest);
    const Region* region = find_region(warp, addresses[lane], width, scratch);
    if (region == nullptr || !may_reach(instruction.access, *region)) {
      report_stray(warp, instruction, lane, addresses[lane]);
      strays |= kLaneBit[lane];
      rest &= rest - 1;
      continue;
    }
    request.lanes = rest;
    if (!regular || !region->holds(addresses[kLanes - 1 - std::countl_zero(rest)], width)) {
      const Address begin = region->begin;
      const Address room = region->size - width;
      request.lanes &= lanes_where([&](unsigned i) { return addresses[i] - begin <= room; });
      if ((off_point | start) % width != 0) {
        const LaneMask misaligned =
            request.lanes & lanes_where([&](unsigned i) { return addresses[i] % width != 0; });
        if (misaligned != 0) {
          report_misaligned(warp, instruction, first_lane(misaligned),
                            addresses[first_lane(misaligned)]);
        }
      }
    }
    const LaneMask pairs = request.lanes & request.lanes << 1;
    const unsigned space_bit = 1U << static_cast<unsigned>(region->space);
    request.region = region;
    request.follows = region->frame == nullptr ? follows & pairs : 0;
    request.repeats = region->frame == nullptr ? repeats & pairs : 0;
    request.continued = (spaces_seen & space_bit) != 0;
    spaces_seen |= space_bit;
    serve(request);
    rest &= ~request.lanes;
  }
  return strays;
}

}  // namespace warplab::emulator
