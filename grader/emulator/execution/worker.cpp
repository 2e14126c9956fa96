#include "emulator/execution/worker.hpp"

#include <algorithm>
#include <numbers>
#include <numeric>

namespace warplab::emulator {
namespace {

constexpr std::size_t kFramesKept = 64;
// Blocks that wait for their predecessors must find them started, so a seed reorders only locally.
constexpr std::uint64_t kShuffleWindow = 64;

std::uint64_t shuffled_block(const Worker& worker, std::uint64_t turn) {
  if (worker.launch->schedule_seed == 0) return turn;
  const std::uint64_t start = turn - turn % kShuffleWindow;
  const std::uint64_t size = std::min(kShuffleWindow, worker.blocks_in_grid - start);
  const std::uint64_t random = worker.shuffle(~start);
  const std::uint64_t stride = 67 + 4 * (random >> 63);  // a prime above the window's size
  return start + (turn * stride + random % size) % size;
}

// The first block and the last two, then the rest in steps of the golden ratio, which spread evenly
// over rows and columns alike.
std::uint64_t sampled_block(std::uint64_t turn, std::uint64_t blocks) {
  if (turn == 0) return 0;
  if (turn < kEdgeBlocks) return blocks - turn;
  const std::uint64_t rest = blocks - 2;
  auto stride = static_cast<std::uint64_t>(static_cast<double>(rest) / std::numbers::phi);
  while (std::gcd(stride, rest) != 1) ++stride;
  return static_cast<__uint128_t>(turn - 2) * stride % rest;
}

}  // namespace

void Worker::start_launch(const Job& job, UndoLog* undo_log, const Worker* pilot) {
  static_cast<Job&>(*this) = job;
  undo = undo_log;
  ++launch_number;
  needs_order = false;
  reductions = 0;
  deferred.clear();
  result = {};
  reported.clear();
  skips.clear();
  regions.start_launch(*memory, checks_everything(), pilot != nullptr ? &pilot->regions : nullptr);
  shapes.resize(program->sites.size());
  for (Shape& shape : shapes) shape.known = false;
  tally.start_launch(*program);

  blocks_in_grid = std::uint64_t{launch->grid[0]} * launch->grid[1] * launch->grid[2];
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
}

void Worker::end_launch() {
  regions.forget_all();
  history.forget_launch();
  frames.take_all_back(kFramesKept);
  blocks.take_all_back(1);
}

Block& Worker::start_block(std::uint64_t turn, bool others_running) {
  if (history.is_running_out() && !others_running) {
    require_order();
    regions.forget_all();
    blocks.take_all_back(0);
    history = {};
  }
  Block& block = blocks.take(*this);
  block.start(checks_everything() ? shuffled_block(*this, turn)
                                  : sampled_block(turn, blocks_in_grid));
  return block;
}

std::uint64_t Worker::shuffle(std::uint64_t key) const {
  if (launch->schedule_seed == 0) return 0;
  std::uint64_t bits = launch->schedule_seed * 0x9e3779b97f4a7c15 + key;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

}  // namespace warplab::emulator
