// What `clock64` tells a kernel while it runs. Each warp is simulated by itself, with the part of
// each unit that it would get beside the others.
#pragma once

#include "estimate/kernel_time.hpp"
#include "estimate/multiprocessor.hpp"

namespace warplab::estimate {

class WarpClocks {
 public:
  WarpClocks(const Card& card, const MachineProgram& program, std::uint64_t blocks,
             const BlockNeeds& needs)
      : program_(program), multiprocessor_(card, program, traffic_, sharing(card, blocks, needs)) {}

  void note_buffer(const Span& span, const SecondLevel& cache) {
    traffic_.buffers[span.buffer] = {.is_read = 1 - cache.share_held(span),
                                     .is_on_host = span.is_on_host};
  }

  // Of what a warp has done since it was last asked about.
  double cycles_of(WarpSample way) {
    BlockSample sample;
    sample.warps.push_back(std::move(way));
    return multiprocessor_.run_alone({&sample, {program_.follow(sample.warps[0])}});
  }

 private:
  static Sharing sharing(const Card& card, std::uint64_t blocks, const BlockNeeds& needs) {
    Sharing sharing = sharing_of(card, blocks, needs);
    sharing.most_lines = card.l2_bytes / kLineBytes;
    return sharing;
  }

  const MachineProgram& program_;
  Traffic traffic_;
  Multiprocessor multiprocessor_;
};

}  // namespace warplab::estimate
