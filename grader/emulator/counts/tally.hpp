// One worker's counts for one launch.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <unordered_map>
#include <vector>

#include "emulator/device.hpp"
#include "emulator/program/program.hpp"

namespace warplab::emulator {

struct SegmentTally {
  std::uint64_t runs = 0;
  std::uint64_t divergent = 0;
  std::uint64_t load_waits = 0;
};

struct LineTally {
  enum Kind : std::uint8_t {
    kGlobalLoad,
    kGlobalStore,
    kSharedLoad,
    kSharedStore,
    kConstant,
    kKinds
  };
  struct Example {
    std::uint64_t block = 0;
    WarpAccess access;
  };

  Counts counts;
  std::array<std::uint64_t, kKinds> worst_score{};  // 0 while there is no example
  std::map<Kind, Example> worst;
};

// A sample starts with the first block and the last two. They are often unlike the rest, so they
// stand only for themselves.
inline constexpr std::uint64_t kEdgeBlocks = 3;

// What only a sampled launch keeps track of.
struct Sample {
  struct Target {
    std::uint64_t atomics = 0;
    std::uint64_t edge_atomics = 0;
    std::uint64_t first_block = 0;
    bool from_many_blocks = false;
  };

  std::uint64_t block = 0;
  // Those loaded and those stored, as a bit for each of 64 neighbours.
  std::array<std::unordered_map<Address, std::uint64_t>, 2> block_sectors;
  std::array<std::uint64_t, 2> footprint{};
  std::uint64_t moved_bytes = 0;
  std::map<Address, Reach> reach;
  std::unordered_map<Address, Target> targets;

  // The share of the blocks at the grid's ends.
  std::vector<Counts> edge_lines;
  std::array<std::uint64_t, 2> edge_footprint{};
  std::uint64_t edge_moved_bytes = 0;
};

struct Tally {
  void start_launch(const Program& launched);
  void add(const Tally& other);
  bool has_run(std::uint64_t instructions) const;
  void note_edges_done();
  std::vector<Counts> counts_by_line() const;
  // Scales the counts up when not all blocks were run.
  void summarize(const Launch& launch, std::uint64_t blocks, std::uint64_t blocks_run,
                 KernelRun& run);

  const Program* program = nullptr;
  std::vector<SegmentTally> segments;
  std::vector<LineTally> lines;
  std::uint64_t hottest_atomic = 0;
  Sample sample;
};

}  // namespace warplab::emulator
