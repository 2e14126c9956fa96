// All that one host thread needs to run blocks. Cores share only the program and device memory.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "emulator/execution/block.hpp"
#include "emulator/execution/events.hpp"
#include "emulator/execution/hot_segments.hpp"
#include "emulator/execution/launch.hpp"
#include "emulator/execution/reductions.hpp"
#include "emulator/execution/region.hpp"
#include "emulator/execution/shortcut.hpp"

namespace warplab::emulator {

// Thrown to end a launch. With no fault, it ends only the attempt to run it on several cores.
struct Stop {
  Fault fault = Fault::kNone;
};

struct Recording;

// What every block of a launch is given.
struct Grid {
  const Program* program = nullptr;
  const Launch* launch = nullptr;
  DeviceMemory* memory = nullptr;
  Address grid_barrier = 0;  // where cooperative groups count the blocks that have arrived
  const Recording* recording = nullptr;  // for an observer
};

// Hands out the object that was given back last, which is the likeliest to be in cache. Each has a
// small number of its own, its `slot`, by which observers keep what they know of it.
template <class T>
class Recycler {
 public:
  template <class... Arguments>
  T& take(Arguments&... arguments) {
    if (free_.empty()) {
      T& made = *all_.emplace_back(std::make_unique<T>(arguments...));
      made.slot = all_.size() - 1;
      return made;
    }
    T& object = *free_.back();
    free_.pop_back();
    return object;
  }
  void give_back(T& object) { free_.push_back(&object); }
  void take_all_back(std::size_t most_kept) {
    all_.resize(std::min(all_.size(), most_kept));
    free_.clear();
    for (const auto& object : all_) free_.push_back(object.get());
  }

 private:
  std::vector<std::unique_ptr<T>> all_;
  std::vector<T*> free_;
};

constexpr std::array<std::uint32_t, 3> position_in(const std::array<std::uint32_t, 3>& shape,
                                                   std::uint64_t index) {
  return {static_cast<std::uint32_t>(index % shape[0]),
          static_cast<std::uint32_t>(index / shape[0] % shape[1]),
          static_cast<std::uint32_t>(index / shape[0] / shape[1])};
}

// A sample starts with the first block and the last two. They are often unlike the rest, so they
// stand only for themselves.
inline constexpr std::uint64_t kEdgeBlocks = 3;
// The rest come in steps of the golden ratio, which spread evenly over rows and columns alike.
std::uint64_t sampled_block(std::uint64_t turn, std::uint64_t blocks);

struct Core : Grid {
  void start_launch(const Grid& grid, bool as_helper);
  // Brings the observers up to date.
  void close_shortcuts();
  void end_launch();
  Block& start_block(std::uint64_t turn);
  void finish_block(Block& block, bool was_alone);

  void tell(const Event& event) const { listener->hear(event); }
  // To be called before anything whose effect depends on the order of blocks.
  void require_order() {
    if (is_helper) throw Stop{};
    needs_order = true;
  }
  void stop_if_asked() const {
    if (launch->watch != nullptr && launch->watch->should_stop) throw Stop{Fault::kInterrupted};
  }
  [[gnu::noinline]] void defer(const Reduction& reduction) { deferred.push_back(reduction); }
  bool is_sample() const { return launch->sample_work != 0; }
  // A number that the schedule seed and `key` decide; 0 without a seed.
  std::uint64_t shuffle(std::uint64_t key) const;
  std::byte* constants() const {
    return reinterpret_cast<std::byte*>(const_cast<Row*>(program->constants.data()));
  }

  Listener* listener = nullptr;  // of the type that the program was bound to
  std::uint64_t launch_number = 0;
  std::uint64_t blocks_in_grid = 0;
  unsigned threads_per_block = 0;
  std::array<std::vector<std::uint32_t>, 3> thread_positions;  // x, y and z, by thread
  std::array<std::uint32_t, 3> positions_for{};
  std::vector<Shape> shapes;        // by site
  std::vector<Shortcut> shortcuts;  // likewise
  HotSegments hot_segments;
  Region local_region;  // of the request being served
  Region parameters;
  std::vector<std::byte> parameter_bytes;

  std::array<std::array<Row, 2>, 24> staged;         // operands of a tensor core instruction
  std::map<Address, ChildLaunch> prepared_children;  // by the buffer for their arguments

  bool is_helper = false;  // other cores run the same grid
  bool needs_order = false;
  std::uint64_t reductions = 0;  // lanes of global atomics whose result is unused
  std::vector<Reduction> deferred;
  std::uint64_t moved_bytes = 0;  // of global memory in a sample, with the trips leaped over
  GlobalRegions regions{*this};
  Recycler<Frame> frames;
  Recycler<Block> blocks;
  LaunchResult result;
};

template <class Heard>
Heard& observers_of(const Warp& warp) {
  return *static_cast<Heard*>(warp.core->listener);
}

// Both tell the observers. A stray access near a buffer does not end the launch, as on a card.
[[gnu::noinline]] void stray(Warp& warp, const Instruction& instruction, unsigned lane,
                             Address address);
[[noreturn, gnu::noinline]] void end_launch_with(const Problem& problem);

}  // namespace warplab::emulator
