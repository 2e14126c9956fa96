#include "emulator/execution/shortcut.hpp"

#include "emulator/execution/request.hpp"

namespace warplab::emulator {

bool Route::is_like(const Route& other) const {
  const auto parts = [](const Route& route) {
    return std::tie(route.lanes, route.region, route.lowest, route.choices, route.to_bytes,
                    route.to_address, route.shape.steps);
  };
  return parts(*this) == parts(other);
}

void Route::tell_loads(Core& core, std::uint64_t first, std::uint64_t times) const {
  const LaneMask pairs = lanes & lanes << 1;
  const Request request{instruction,          region, &shape,
                        first + to_address,   lanes,  shape.follows & pairs,
                        shape.repeats & pairs};
  core.tell(LoadedAgain{request, times});
}

void Shortcut::open(Core& core, const Request& request, std::uint64_t first) {
  const unsigned width = request.instruction->access.width;
  if (lanes != request.lanes || region != request.region ||
      shape_version != request.shape->version || to_address != request.start - first) {
    close(core);
    // Indices that are data change the shape every time.
    if (std::exchange(shape_version, request.shape->version) != shape_version) return;
    lanes = request.lanes;
    first_lane = emulator::first_lane(lanes);
    region = request.region;
    instruction = request.instruction;
    shape = *request.shape;
    to_address = request.start - first;
    to_bytes = reinterpret_cast<std::uintptr_t>(region->data) + to_address - region->origin;
    const Address begin = round_up(region->begin, width);
    lowest = begin - shape.lowest - to_address;
    choices = (region->begin + region->size - begin - (shape.highest - shape.lowest)) / width;
    constexpr LaneMask kGroupStarts = kAllLanes / lowest_lanes(kGroup);
    form = (shape.repeats | kGroupStarts) == kAllLanes   ? kTogether
           : (shape.follows | kGroupStarts) == kAllLanes ? kInARow
                                                         : kScattered;
  }
  std::uint64_t& count = loads[phase_of(first, width)];
  if (count != 0) return;
  count = 1;
  seen.push_back(first);
}

void Shortcut::close(Core& core) {
  for (const std::uint64_t first : seen) {
    const std::uint64_t times =
        std::exchange(loads[phase_of(first, instruction->access.width)], 0) - 1;
    if (times != 0) tell_loads(core, first, times);
  }
  seen.clear();
  lanes = 0;
}

}  // namespace warplab::emulator
