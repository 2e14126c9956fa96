// Tells a block that is slow from one that hangs. A slow block has threads that finish, or a loop
// whose counter keeps coming closer to its bound, fast enough to get there.
#pragma once

#include <cstdint>
#include <map>
#include <utility>

namespace warplab::emulator {

struct Frame;
struct Instruction;
struct Launch;
struct LoopTest;
struct Warp;

class LongWork {
 public:
  void start(const Launch& launch);
  // The next review finds a hang.
  void give_up() {
    next_review = deadline_ = 0;
    has_given_up_ = true;
  }
  // To be called when the block's work is past `next_review`. May end the launch.
  [[gnu::noinline]] void review(Warp& warp, const Instruction& instruction);

  std::uint64_t next_review = 0;

 private:
  // Between the two sides of a comparison, summed over a warp's lanes.
  struct Gap {
    double size = 0;
    bool has_grown = false;
  };

  bool has_progressed(Warp& running);
  bool has_a_gap_shrunk(const Warp& warp, Frame& frame);

  std::uint64_t deadline_ = 0;
  bool has_given_up_ = false;
  unsigned live_threads_ = 0;
  std::map<std::pair<const Frame*, const LoopTest*>, Gap> gaps_;
};

}  // namespace warplab::emulator
