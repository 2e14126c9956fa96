#include "emulator/execution/stand_in_access.hpp"

namespace warplab::emulator {
namespace {

// Calls access(offset, bytes, in_order) for each run of lanes whose bytes are contiguous.
template <class Byte, class Serve>
void serve_runs(Warp& warp, const Request& request, Byte* values, Serve access) {
  const std::size_t width = request.instruction->access.width;
  for_each_lane(request.run_starts(), [&](unsigned lane) {
    const unsigned count = 1 + std::countr_one(request.follows >> lane >> 1);
    const std::size_t offset = request.address(lane) - request.region->begin;
    const std::span bytes(values + lane * width, count * width);
    while (!access(offset, bytes, warp.core->needs_order)) warp.core->require_order();
  });
}

}  // namespace

void load_stand_in(Warp& warp, const Request& request, std::byte* values) {
  serve_runs(warp, request, values,
             [&](auto... access) { return request.region->stand_in->read(access...); });
  if (request.instruction->access.observes) warp.poll(0);
}

void store_stand_in(Warp& warp, const Request& request, const std::byte* values) {
  serve_runs(warp, request, values,
             [&](auto... access) { return request.region->stand_in->write(access...); });
}

void update_stand_in(Warp& warp, const Request& request) {
  const Instruction& atomic = *request.instruction;
  warp.core->require_order();
  warp.block->progressed = true;
  for_each_lane(request.lanes, [&](unsigned lane) {
    const std::size_t offset = request.address(lane) - request.region->begin;
    std::uint64_t value = 0;
    const std::span bytes(reinterpret_cast<std::byte*>(&value), atomic.access.width);
    request.region->stand_in->read(offset, bytes, true);
    const std::uint64_t old = value;
    value = atomic.helper_as<AtomicUpdate>()(old, warp.value(atomic.in[1], lane),
                                             warp.value(atomic.in[2], lane));
    request.region->stand_in->write(offset, bytes, true);
    warp.set_value(atomic.out[0], lane, old);
  });
}

}  // namespace warplab::emulator
