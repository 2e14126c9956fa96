// How long a launch takes, and what limits it. One multiprocessor is simulated, with copies of the
// sampled blocks, until it runs steadily. It stands for the rest.
#pragma once

#include "estimate/traffic.hpp"

namespace warplab::estimate {

class MachineProgram;
struct Sharing;

struct LaunchSample {
  std::uint64_t blocks = 0;
  BlockNeeds needs;
  std::vector<BlockSample> samples;  // by rising index
  std::vector<Span> spans;
  double longest_clock = 0;  // the cycles of a block that reads them
};

struct KernelTime {
  double seconds = 0;
  double share_of_the_card = 1;  // that other kernels cannot use meanwhile
  int resident_warps = 0;        // on one multiprocessor
  bool fills_the_card = false;
  std::vector<TimeShare> shares;
  std::vector<SecondLevel::Held> touched;
};

// `work` is that of all blocks, in the units of BlockSample::work.
KernelTime time_kernel(const Card& card, const MachineProgram& program, const LaunchSample& launch,
                       double work, const SecondLevel& cache, bool is_cold);

// For one warp that is simulated alone.
Sharing sharing_of(const Card& card, std::uint64_t blocks, const BlockNeeds& needs);

}  // namespace warplab::estimate
