// Machine code for neighbouring instructions of arithmetic and quiet loads. It is made for the
// shapes that those loads had last, and checks first that they still have them.
#pragma once

#include <memory>

#include "emulator/execution/tracer.hpp"
#include "emulator/native/machine_code.hpp"

namespace warplab::emulator {

// A thread makes one at a time.
class NativeRun {
 public:
  explicit NativeRun(const Warp& warp) : tracer_(std::make_unique<Tracer>(warp, loads_)) {}

  // Returns how many it takes, from the first on.
  std::size_t add(std::span<const Instruction> code);
  bool expect(const Operand& predicate, bool value) { return tracer_->expect(predicate, value); }
  const Instruction* last_load() const { return last_load_; }
  // `later` is the rest of the segment. Null if it cannot be done.
  StepHandler compile(std::span<const Instruction> later, native::Exits exits);

  // Lets the code do the loads that it has stopped at, if the observers have seen their like.
  void admit_loads(const Core& core);
  // A barrier ends the quiet of shared memory. True if that has now begun again.
  bool renew_quiet(Warp& warp);
  // Tells the observers how many there were.
  void close(Core& core);

 private:
  std::deque<LoadsTogether> loads_;
  std::unique_ptr<Tracer> tracer_;
  std::size_t length_ = 0;
  const Instruction* last_load_ = nullptr;
  std::shared_ptr<const void> code_;
};

}  // namespace warplab::emulator
