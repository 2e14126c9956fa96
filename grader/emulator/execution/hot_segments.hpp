// The steps that one core takes for each segment in a launch. Where a segment runs often, machine
// code is put before the steps that it can stand for.
#pragma once

#include <deque>
#include <map>

#include "emulator/execution/native_run.hpp"

namespace warplab::emulator {

class HotSegments {
 public:
  struct Entry {
    const Step* steps;
    std::int64_t runs_left;  // until it is compiled, or compiled again for what it does by then
    const Instruction* last_load = nullptr;  // a quiet one, which the steps do not tell of
  };

  void start_launch(const Program& program, std::int64_t runs_before_compiling);
  // By segment: for when all live lanes are active, or for when others wait.
  Entry* entries(bool others_wait) { return entries_[others_wait ? 1 : 0].data(); }
  [[gnu::noinline]] void compile(const Warp& warp, std::uint32_t segment, Entry& entry);
  // Brings the observers up to date.
  void close(Core& core);
  void forget() { compiled_.clear(); }

 private:
  struct Compiled {
    std::vector<Step> steps;
    std::deque<NativeRun> runs;
    std::int64_t period = 0;
  };

  std::array<std::vector<Entry>, 2> entries_;
  std::map<const Entry*, Compiled> compiled_;
  std::int64_t first_period_ = 0;
};

}  // namespace warplab::emulator
