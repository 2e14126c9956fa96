#include "estimate/kernel_time.hpp"

#include <cmath>
#include <ranges>

#include "estimate/multiprocessor.hpp"

namespace warplab::estimate {
namespace {

constexpr double kLeastL1Bytes = 28 * 1024;  // with the most shared memory
constexpr double kMostSimulatedSteps = 400'000;
constexpr std::uint64_t kFewestWaves = 3;
constexpr std::uint64_t kMostWaves = 16;
constexpr double kWavesWithFullDrift = 2;
constexpr double kHeavierEdge = 1.05;

struct Shape {
  Shape(const Card& card, std::uint64_t blocks, const BlockNeeds& needs)
      : own_blocks((blocks + card.multiprocessors - 1) / card.multiprocessors),
        resident(std::clamp<std::uint64_t>(card.blocks_that_fit(needs), 1, own_blocks)),
        block_warps((needs.threads + kWarpThreads - 1) / kWarpThreads) {}

  std::uint64_t own_blocks;  // of the busiest multiprocessor
  std::uint64_t resident;
  std::uint64_t block_warps;
};

double instructions_in(const MachineProgram& program, const BlockPaths& block) {
  double count = 0;
  for (const auto& [path, sample] : std::views::zip(block.warps, block.sample->warps)) {
    for (const MachinePath::Step step : path.steps)
      count += std::ssize(program.stretches()[step.stretch].code);
    count += 4 * std::ssize(sample.lines);
  }
  return count;
}

// The busiest unit has its own time. The rest went on what the warps stalled for.
std::vector<TimeShare> explain(const Simulation& simulation, double cycles, bool has_few_warps,
                               const Outline& outline, double hertz) {
  Ledger all;
  const double busy = simulation.busiest.total();
  all.add(simulation.busiest, std::min(1.0, cycles / busy));
  const double stalled = std::max(0.0, cycles - busy);
  if (stalled > 0 && !has_few_warps)
    all.add(simulation.stalls, stalled / std::max(1.0, simulation.stalls.total()));
  std::vector<TimeShare> shares;
  for (const Ledger::Entry& entry : all.entries()) {
    const SourceLine& place =
        outline.lines[std::ranges::max_element(entry.by_line) - entry.by_line.begin()];
    shares.push_back({entry.topic, place.file, place.line, entry.total() / hertz});
  }
  // More warps would hide the stalls.
  if (stalled > 0 && has_few_warps)
    shares.push_back({.topic = "occupancy", .seconds = stalled / hertz});
  return shares;
}

}  // namespace

Sharing sharing_of(const Card& card, std::uint64_t blocks, const BlockNeeds& needs) {
  const Shape shape(card, blocks, needs);
  const double shared =
      static_cast<double>(shape.resident * (needs.shared_bytes + kReservedSharedBytes));
  return {.multiprocessors = static_cast<double>(blocks) / static_cast<double>(shape.own_blocks),
          .warps = static_cast<double>(shape.resident * shape.block_warps),
          .l1_bytes = kLeastL1Bytes + std::max(0.0, card.shared_bytes - shared)};
}

KernelTime time_kernel(const Card& card, const MachineProgram& program, const LaunchSample& launch,
                       double work, const SecondLevel& cache, bool is_cold) {
  const Shape shape(card, launch.blocks, launch.needs);
  std::vector<BlockPaths> paths;
  for (const BlockSample& sample : launch.samples) {
    BlockPaths& block = paths.emplace_back(&sample);
    for (const WarpSample& warp : sample.warps) block.warps.push_back(program.follow(warp));
  }
  // The first and the last block are often unlike the rest.
  const std::span typical =
      paths.size() > 2 ? std::span(paths).subspan(1, paths.size() - 2) : std::span(paths).first(1);
  std::vector<const BlockSample*> typical_samples;
  double typical_work = 0;
  double typical_steps = 1;
  for (const BlockPaths& block : typical) {
    typical_samples.push_back(block.sample);
    typical_work += static_cast<double>(block.sample->work) / std::ssize(typical);
    typical_steps += instructions_in(program, block) / std::ssize(typical);
  }
  Traffic traffic = plan_traffic(card, cache, typical_samples, launch.spans, program.outline(),
                                 static_cast<double>(launch.blocks));
  traffic.drift *= std::min(1.0, kWavesWithFullDrift * shape.resident / shape.own_blocks);

  // Whole waves are left out, so that the last one is as full as it really is.
  const std::uint64_t waves = std::clamp<std::uint64_t>(
      kMostSimulatedSteps / typical_steps / shape.resident, kFewestWaves, kMostWaves);
  const std::uint64_t count =
      std::min(shape.own_blocks, waves * shape.resident + shape.own_blocks % shape.resident);
  std::vector<SimulatedBlock> blocks;
  blocks.reserve(count);
  for (std::uint64_t i = 0; i < count; ++i) blocks.push_back({&typical[i % typical.size()]});
  double edges = 0;
  for (const auto& [block, edge] :
       {std::pair(&blocks.front(), &paths.front()), {&blocks.back(), &paths.back()}}) {
    const auto edge_work = static_cast<double>(edge->sample->work);
    if (edge_work <= kHeavierEdge * std::max<double>(typical_work, block->paths->sample->work))
      continue;
    *block = {.paths = edge, .is_edge = true};
    ++edges;
    work -= edge_work - typical_work;
  }
  // The sample may be heavier or lighter than the grid is.
  const double evenness =
      shape.own_blocks > shape.resident
          ? work / std::max(1.0, typical_work * static_cast<double>(launch.blocks))
          : 1;
  const double own_blocks = std::max(edges, evenness * static_cast<double>(shape.own_blocks));
  for (SimulatedBlock& block : blocks) {
    if (!block.is_edge)
      block.stands_for = std::max(0.0, own_blocks - edges) / std::max(1.0, count - edges);
  }

  Sharing sharing = sharing_of(card, launch.blocks, launch.needs);
  const double resident_warps = std::exchange(sharing.warps, 1);
  for (const SimulatedBlock& block : blocks) {
    for (const WarpSample& warp : block.paths->sample->warps)
      sharing.most_lines += warp.lines.size();
  }
  const Simulation simulation =
      Multiprocessor(card, program, traffic, sharing).run(blocks, shape.resident, is_cold);

  double cycles = simulation.cycles;
  if (count < shape.own_blocks) {
    const std::uint64_t steady = ((count - 1) / shape.resident - 1) * shape.resident;
    const double each =
        (simulation.block_starts[count - 1] - simulation.block_starts[count - 1 - steady]) /
        static_cast<double>(steady);
    cycles += each * (own_blocks - static_cast<double>(count));
  } else {
    cycles *= evenness;
  }
  const double busy = simulation.busiest.total();
  cycles = std::max({cycles, busy, evenness * traffic.least_seconds * card.hertz,
                     launch.longest_clock * std::ceil(own_blocks / shape.resident)});
  // It is over when its last results have reached L2, and word of that has come back.
  if (simulation.has_stored) cycles += 2 * card.l2_latency;

  const double warp_room = card.resident_threads / static_cast<double>(kWarpThreads);
  const double used = std::min(1.0, sharing.multiprocessors / card.multiprocessors);
  const double room_taken =
      static_cast<double>(shape.resident) / std::max(1, card.blocks_that_fit(launch.needs));
  return {.seconds = cycles / card.hertz,
          .share_of_the_card = used * std::max(room_taken, busy / cycles),
          .resident_warps = static_cast<int>(resident_warps),
          .fills_the_card =
              room_taken == 1 && std::cmp_greater_equal(launch.blocks, card.multiprocessors),
          .shares = explain(simulation, cycles, used * resident_warps <= warp_room / 2,
                            program.outline(), card.hertz),
          .touched = traffic.touched};
}

}  // namespace warplab::estimate
