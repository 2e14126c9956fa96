// Requests to a region whose bytes a StandIn has. `values` are those of all lanes, side by side.
#pragma once

#include "emulator/execution/request.hpp"

namespace warplab::emulator {

[[gnu::noinline]] void load_stand_in(Warp& warp, const Request& request, std::byte* values);
[[gnu::noinline]] void store_stand_in(Warp& warp, const Request& request, const std::byte* values);
[[gnu::noinline]] void update_stand_in(Warp& warp, const Request& request);

}  // namespace warplab::emulator
