// Which queued work is sure to come before which, so that a race between streams is found although
// the emulator does all work at once. Whatever it forgets can only hide a finding.
#pragma once

#include <driver_types.h>

#include <deque>
#include <map>
#include <optional>
#include <vector>

#include "emulator/memory/allocation.hpp"

namespace warplab::emulator {

struct Footprint {
  HostSite site = 0;
  // Of a kernel's reads only the allocations are known, and not where in them it read.
  bool is_kernel = false;
  std::vector<Window> writes;
  std::vector<Window> reads;
};

class StreamOrder {
 public:
  // For each stream, the number of its latest work that comes before some point.
  using Progress = std::map<cudaStream_t, std::uint64_t>;
  struct Conflict {
    Address address = 0;
    HostSite other = 0;
  };

  // `blocking` streams and the default stream wait for each other.
  std::optional<Conflict> queue(cudaStream_t stream, bool blocking, Footprint footprint);
  Progress mark(cudaStream_t stream, bool blocking);
  void wait(cudaStream_t stream, const Progress& marked);
  // For when the host has waited.
  void forget_work();

 private:
  struct Work {
    cudaStream_t stream;
    std::uint64_t number;
    Footprint footprint;
  };

  std::map<cudaStream_t, Progress> progress_;
  Progress of_blocking_streams_;
  std::deque<Work> unfinished_;
  std::uint64_t last_number_ = 0;
};

}  // namespace warplab::emulator
