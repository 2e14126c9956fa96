// Finds the way of a warp through machine code, from its way through the PTX.
//
// The assembler unrolls loops, keeps several versions of one, and moves code about. So the machine
// code is cut into straight stretches, each of which stands for some runs of one PTX statement. A
// warp's way is taken a round at a time, where a round ends at a barrier's loop or an outer one.
// The stretches then run in the order of their addresses, for as long as the PTX's runs pay for
// them.
#pragma once

#include <array>

#include "estimate/machine_code.hpp"
#include "estimate/sample.hpp"

namespace warplab::estimate {

struct MachinePath {
  static constexpr std::uint32_t kNoRequest = UINT32_MAX;
  struct Step {
    std::uint32_t stretch;
    float weight;  // how many runs it stands for
  };

  std::vector<Step> steps;
  std::vector<std::uint32_t> requests;  // into the sample's, as the instructions need them
};

class MachineProgram {
 public:
  struct Stretch {
    std::vector<MachineInstruction> code;
    std::vector<std::uint32_t> statements;
    // Either statement can pay for it. A warp may have jumped over the first in the PTX, where the
    // machine code only guards it.
    std::array<std::uint32_t, 2> keys{};
    std::uint32_t copies = 1;  // the runs that it costs
    bool goes_back = false;
    std::uint32_t loop_start = 0;
  };

  MachineProgram(const MachineCode& code, Outline outline);

  MachinePath follow(const WarpSample& warp) const;

  int registers() const { return registers_; }
  const Outline& outline() const { return outline_; }
  const std::vector<Stretch>& stretches() const { return stretches_; }

 private:
  class Follower;

  void cut_stretches(const std::vector<MachineInstruction>& code);
  void choose_keys(Stretch& stretch) const;
  // Returns a statement, and the copies of it.
  std::pair<std::uint32_t, std::uint32_t> key_of(const Stretch& stretch, bool takes_guarded) const;
  Outline::Role role_of(const MachineInstruction& instruction) const {
    return outline_.statements[instruction.statement].role;
  }

  int registers_;
  Outline outline_;
  std::vector<Stretch> stretches_;
  std::vector<std::vector<std::uint32_t>> paid_by_segment_;
};

}  // namespace warplab::estimate
