#include "emulator/execution/core.hpp"

#include <algorithm>
#include <numbers>
#include <numeric>

namespace warplab::emulator {
namespace {

constexpr std::size_t kFramesKept = 64;
constexpr std::uint64_t kProgressSteps = 1000;
// Blocks that wait for their predecessors must find them started, so a seed reorders only locally.
constexpr std::uint64_t kShuffleWindow = 64;

std::uint64_t shuffled_block(const Core& core, std::uint64_t turn) {
  if (core.launch->schedule_seed == 0) return turn;
  const std::uint64_t start = turn - turn % kShuffleWindow;
  const std::uint64_t size = std::min(kShuffleWindow, core.blocks_in_grid - start);
  const std::uint64_t random = core.shuffle(~start);
  const std::uint64_t stride = 67 + 4 * (random >> 63);  // a prime above the window's size
  return start + (turn * stride + random % size) % size;
}

}  // namespace

std::uint64_t sampled_block(std::uint64_t turn, std::uint64_t blocks) {
  if (turn == 0) return 0;
  if (turn < kEdgeBlocks) return blocks - turn;
  const std::uint64_t rest = blocks - 2;
  auto stride = static_cast<std::uint64_t>(static_cast<double>(rest) / std::numbers::phi);
  while (std::gcd(stride, rest) != 1) ++stride;
  return static_cast<__uint128_t>(turn - 2) * stride % rest;
}

void Core::start_launch(const Grid& grid, bool as_helper) {
  static_cast<Grid&>(*this) = grid;
  is_helper = as_helper;
  ++launch_number;
  needs_order = false;
  reductions = moved_bytes = 0;
  deferred.clear();
  prepared_children.clear();
  result = {};
  shapes.resize(program->sites.size());
  for (Shape& shape : shapes) shape.known = false;
  shortcuts.resize(std::max(shortcuts.size(), shapes.size()));
  hot_segments.start_launch(*program, launch->runs_before_compiling);

  blocks_in_grid = volume(launch->grid);
  threads_per_block = launch->block[0] * launch->block[1] * launch->block[2];
  if (std::exchange(positions_for, launch->block) != launch->block) {
    for (auto& axis : thread_positions) axis.resize(round_up(threads_per_block, kLanes));
    for (unsigned thread = 0; thread < threads_per_block; ++thread) {
      const auto position = position_in(launch->block, thread);
      for (unsigned axis = 0; axis < 3; ++axis) thread_positions[axis][thread] = position[axis];
    }
  }
  parameter_bytes.assign(launch->parameters.begin(), launch->parameters.end());
  parameter_bytes.resize(program->parameter_bytes);
  parameters = {.begin = kParameterWindow.base,
                .size = parameter_bytes.size(),
                .origin = kParameterWindow.base,
                .data = parameter_bytes.data(),
                .space = Space::kParameter,
                .read_only = true};
  tell(LaunchStarted{});
}

void Core::close_shortcuts() {
  hot_segments.close(*this);
  for (Shortcut& shortcut : std::span(shortcuts).first(shapes.size())) shortcut.close(*this);
}

void Core::end_launch() {
  close_shortcuts();
  hot_segments.forget();
  tell(LaunchEnded{});
  regions.forget_all();
  frames.take_all_back(kFramesKept);
  blocks.take_all_back(1);
}

Block& Core::start_block(std::uint64_t turn) {
  stop_if_asked();
  // In steps, since all cores write to one place.
  const std::uint64_t step = std::bit_ceil(blocks_in_grid / kProgressSteps);
  if (launch->watch != nullptr && (turn & (step - 1)) == step - 1)
    launch->watch->blocks_done += step;
  Block& block = blocks.take(*this);
  block.start(is_sample() ? sampled_block(turn, blocks_in_grid) : shuffled_block(*this, turn));
  return block;
}

void Core::finish_block(Block& block, bool was_alone) {
  blocks.give_back(block);
  tell(BlockFinished{was_alone});
}

std::uint64_t Core::shuffle(std::uint64_t key) const {
  if (launch->schedule_seed == 0) return 0;
  std::uint64_t bits = launch->schedule_seed * 0x9e3779b97f4a7c15 + key;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

void stray(Warp& warp, const Instruction& instruction, unsigned lane, Address address) {
  // A card maps memory in pieces of this size, and notices only accesses outside them.
  constexpr Address kUnnoticed = Address{2} << 20;
  Core& core = *warp.core;
  core.tell(Problem{Problem::kStray, warp, instruction, lane, address});
  const unsigned width = instruction.access.width;
  Region scratch;
  if (const Region* region = find_private_region(warp, address, scratch)) {
    if (!region->holds(address, width)) return;
  } else if (const Allocation* near = core.memory->nearest(address)) {
    if (!near->in_bounds(address, width) &&
        Window{near->base - kUnnoticed, near->size + 2 * kUnnoticed}.holds(address))
      return;
  }
  throw Stop{Fault::kIllegalAddress};
}

void end_launch_with(const Problem& problem) {
  problem.warp.core->tell(problem);
  switch (problem.kind) {
    case Problem::kMisaligned:
      throw Stop{Fault::kMisalignedAddress};
    case Problem::kStuckBarrier:
    case Problem::kHang:
      throw Stop{Fault::kHang};
    case Problem::kAssertion:
      throw Stop{Fault::kAssert};
    case Problem::kTrap:
      throw Stop{Fault::kTrap};
    case Problem::kUnsupported:
      throw Stop{Fault::kUnsupported};
    default:
      throw Stop{Fault::kIllegalAddress};
  }
}

}  // namespace warplab::emulator
