// Independent jobs spread over threads.
#pragma once

#include <cstddef>
#include <functional>

namespace warplab {

// The cores this process may use.
std::size_t usable_cores();

// Calls job(0) to job(count - 1), in that order of starting. After an exception no further job
// starts, and the first one is rethrown once the running jobs have ended.
void for_each_in_parallel(std::size_t count, std::size_t threads,
                          const std::function<void(std::size_t)>& job);

}  // namespace warplab
