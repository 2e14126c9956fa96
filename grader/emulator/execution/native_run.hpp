// Machine code for neighbouring instructions of arithmetic and quiet loads. It is made for the
// shapes that those loads had last, and checks first that they still have them.
#pragma once

#include <deque>
#include <memory>
#include <span>

#include "emulator/execution/shortcut.hpp"
#include "emulator/execution/warp.hpp"
#include "emulator/native/machine_code.hpp"

namespace warplab::emulator {

// Loads from one region through one address register. They are checked and tallied as one.
struct LoadsTogether {
  native::Tallies tallies;
  std::vector<Route> routes;
};

class NativeRun {
 public:
  // Of as many instructions from `first` on as it can take. They are in `segment`.
  NativeRun(const Warp& warp, const Segment& segment, const Instruction* first);

  const Instruction* end() const { return end_; }
  const Instruction* last_load() const { return last_load_; }
  // Once, while no other run is being made. Null if it is not worth it, or cannot be done.
  StepHandler compile(native::Exits exits);

  // Lets the code do the loads that it has stopped at, if the observers have seen their like.
  void admit_loads(const Core& core);
  // Tells the observers how many there were.
  void close(Core& core);

 private:
  std::unique_ptr<native::Graph> graph_ = std::make_unique<native::Graph>();
  std::deque<LoadsTogether> loads_;
  const Instruction* end_;
  const Instruction* last_load_ = nullptr;
  std::shared_ptr<const void> code_;
};

}  // namespace warplab::emulator
