#include "emulator/counts/tally.hpp"

#include <algorithm>
#include <cmath>

#include "trace/fields.hpp"

namespace warplab::emulator {
namespace {

void count_instruction(Counts& counts, Cost cost, std::uint64_t runs) {
  static constexpr std::uint64_t Counts::*kFields[] = {&Counts::float_instructions,
                                                       &Counts::double_instructions,
                                                       &Counts::slow_instructions,
                                                       &Counts::shuffles,
                                                       &Counts::branches,
                                                       &Counts::barriers,
                                                       &Counts::fences};
  if (cost != Cost::kNone) counts.instructions += runs;
  if (cost > Cost::kPlain)
    counts.*kFields[static_cast<int>(cost) - static_cast<int>(Cost::kFloat)] += runs;
}

}  // namespace

void Tally::start_launch(const Program& launched) {
  program = &launched;
  segments.assign(launched.segments.size(), {});
  lines.assign(launched.lines.size(), {});
  hottest_atomic = 0;
  sample = {};
}

void Tally::add(const Tally& other) {
  for (std::size_t i = 0; i < segments.size(); ++i) {
    segments[i].runs += other.segments[i].runs;
    segments[i].divergent += other.segments[i].divergent;
    segments[i].load_waits += other.segments[i].load_waits;
  }
  for (std::size_t i = 0; i < lines.size(); ++i) {
    LineTally& line = lines[i];
    accumulate(line.counts, other.lines[i].counts);
    for (const auto& [kind, example] : other.lines[i].worst) {
      const std::uint64_t score = other.lines[i].worst_score[kind];
      if (score < line.worst_score[kind]) continue;
      if (score == line.worst_score[kind] && example.block > line.worst[kind].block) continue;
      line.worst_score[kind] = score;
      line.worst[kind] = example;
    }
  }
}

bool Tally::has_run(std::uint64_t instructions) const {
  std::uint64_t done = 0;
  for (std::size_t i = 0; i < segments.size(); ++i) {
    done += segments[i].runs * (program->segments[i].past_control() - program->segments[i].first);
  }
  return done >= instructions;
}

std::vector<Counts> Tally::counts_by_line() const {
  std::vector<Counts> counts;
  counts.reserve(lines.size());
  for (const LineTally& line : lines) counts.push_back(line.counts);
  for (std::size_t i = 0; i < segments.size(); ++i) {
    if (segments[i].runs == 0) continue;
    const Segment& segment = program->segments[i];
    for (std::uint32_t at = segment.first; at < segment.past_control(); ++at) {
      const Instruction& instruction = program->code[at];
      count_instruction(counts[instruction.line], instruction.cost, segments[i].runs);
    }
    counts[program->code[segment.past_control() - 1].line].divergent_branches +=
        segments[i].divergent;
    counts[segment.wait_line].global_load_waits += segments[i].load_waits;
  }
  return counts;
}

void Tally::note_edges_done() {
  sample.edge_lines = counts_by_line();
  sample.edge_footprint = sample.footprint;
  sample.edge_moved_bytes = sample.moved_bytes;
  for (auto& entry : sample.targets) entry.second.edge_atomics = entry.second.atomics;
}

void Tally::summarize(const Launch& launch, std::uint64_t blocks, std::uint64_t blocks_run,
                      KernelRun& run) {
  const std::uint64_t edges = sample.edge_lines.empty() ? 0 : kEdgeBlocks;
  const auto scaled = [&](std::uint64_t count, std::uint64_t of_edges) -> std::uint64_t {
    if (blocks == blocks_run) return count;
    const double factor =
        static_cast<double>(blocks - edges) / static_cast<double>(blocks_run - edges);
    return of_edges + std::llround(static_cast<double>(count - of_edges) * factor);
  };
  std::vector<Counts> counts = counts_by_line();
  for (std::size_t i = 0; i < lines.size(); ++i) {
    bool any = false;
    for_each_field<Counts>([&](const char*, auto member) {
      any |= counts[i].*member != 0;
      counts[i].*member = scaled(counts[i].*member, edges != 0 ? sample.edge_lines[i].*member : 0);
    });
    if (!any) continue;
    const SourceLine& place = i != 0 ? program->lines[i] : launch.launched_at;
    LineCounts& line = run.lines.emplace_back(LineCounts{place.file, place.line, counts[i]});
    for (const auto& entry : lines[i].worst) line.worst.push_back(entry.second.access);
    accumulate(run.counts, line.counts);
  }
  run.hottest_atomic = hottest_atomic;
  for (const auto& [address, target] : sample.targets) {
    const std::uint64_t atomics =
        target.from_many_blocks ? scaled(target.atomics, target.edge_atomics) : target.atomics;
    run.hottest_atomic = std::max(run.hottest_atomic, atomics);
  }
  run.footprint_load_sectors = scaled(sample.footprint[0], sample.edge_footprint[0]);
  run.footprint_store_sectors = scaled(sample.footprint[1], sample.edge_footprint[1]);
  run.moved_bytes = scaled(sample.moved_bytes, sample.edge_moved_bytes);
  for (const auto& entry : sample.reach) run.reach.push_back(entry.second);
}

}  // namespace warplab::emulator
