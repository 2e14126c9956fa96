// All that one host thread needs to run blocks. Workers share only the program and device memory.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <tuple>
#include <vector>

#include "emulator/checks/ordering.hpp"
#include "emulator/counts/tally.hpp"
#include "emulator/device.hpp"
#include "emulator/execution/block.hpp"
#include "emulator/execution/reductions.hpp"
#include "emulator/execution/region.hpp"
#include "emulator/execution/shape.hpp"

namespace warplab::emulator {

// Thrown to end a launch. With no fault, it ends only the attempt to run it on several cores.
struct Stop {
  Fault fault = Fault::kNone;
};

// What every block of a launch is given.
struct Job {
  const Program* program = nullptr;
  const Launch* launch = nullptr;
  DeviceMemory* memory = nullptr;
  Address grid_barrier = 0;  // where cooperative groups count the blocks that have arrived
};

// Hands out the object that was given back last, which is the likeliest to be in cache.
template <class T>
class Recycler {
 public:
  template <class... Arguments>
  T& take(Arguments&... arguments) {
    if (free_.empty()) return *all_.emplace_back(std::make_unique<T>(arguments...));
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

struct Worker : Job {
  // A helper is given the undo log, and the worker that ran the first blocks.
  void start_launch(const Job& job, UndoLog* undo_log = nullptr, const Worker* pilot = nullptr);
  void end_launch();
  // The caller gives the block back to `blocks`.
  Block& start_block(std::uint64_t turn, bool others_running);

  // To be called before anything whose effect depends on the order of blocks.
  void require_order() {
    if (undo != nullptr) throw Stop{};
    needs_order = true;
  }
  [[gnu::noinline]] void defer(const Reduction& reduction) { deferred.push_back(reduction); }
  bool checks_everything() const { return launch->sample_work == 0; }
  // A number that the schedule seed and `key` decide; 0 without a seed.
  std::uint64_t shuffle(std::uint64_t key) const;
  std::byte* constants() const {
    return reinterpret_cast<std::byte*>(const_cast<Row*>(program->constants.data()));
  }

  std::uint64_t launch_number = 0;
  std::uint64_t blocks_in_grid = 0;
  unsigned threads_per_block = 0;
  std::array<std::vector<std::uint32_t>, 3> thread_positions;  // x, y and z, by thread
  std::array<std::uint32_t, 3> positions_for{};
  std::vector<Shape> shapes;  // by site
  Region local_region;        // of the request being served
  Region parameters;
  std::vector<std::byte> parameter_bytes;

  UndoLog* undo = nullptr;  // set while other workers run the same grid
  bool needs_order = false;
  std::uint64_t reductions = 0;  // lanes of global atomics whose result is unused
  std::vector<Reduction> deferred;
  GlobalRegions regions;
  History history;
  Tally tally;
  Recycler<Frame> frames;
  Recycler<Block> blocks;

  std::map<std::pair<const Instruction*, const Instruction*>, bool> skips;  // of `comes_after`
  LaunchResult result;
  std::set<std::tuple<std::string_view, std::uint32_t, std::uint32_t>> reported;
};

}  // namespace warplab::emulator
