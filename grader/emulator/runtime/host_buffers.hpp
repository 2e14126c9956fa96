// The sizes of a standalone program's own heap buffers, so that a copy cannot overrun one unseen.
// The program is linked with --wrap, which sends its malloc, new, free and delete through here.
#pragma once

#include <cstddef>
#include <optional>

namespace warplab::emulator {

// Nothing unless `start` is known to be the start of such a buffer.
std::optional<std::size_t> host_buffer_size(void* start);

}  // namespace warplab::emulator
