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

void Tally::summarize(const Launch& launch, std::uint64_t blocks, std::uint64_t blocks_run,
                      KernelRun& run) {
  const auto scaled = [&](std::uint64_t count) -> std::uint64_t {
    if (blocks == blocks_run) return count;
    return std::llround(static_cast<double>(count) * static_cast<double>(blocks) /
                        static_cast<double>(blocks_run));
  };
  for (std::size_t i = 0; i < segments.size(); ++i) {
    if (segments[i].runs == 0) continue;
    const Segment& segment = program->segments[i];
    for (std::uint32_t at = segment.first; at < segment.past_control(); ++at) {
      const Instruction& instruction = program->code[at];
      count_instruction(lines[instruction.line].counts, instruction.cost, segments[i].runs);
    }
    lines[program->code[segment.past_control() - 1].line].counts.divergent_branches +=
        segments[i].divergent;
    lines[segment.wait_line].counts.global_load_waits += segments[i].load_waits;
  }
  for (std::size_t i = 0; i < lines.size(); ++i) {
    Counts& counts = lines[i].counts;
    bool any = false;
    for_each_field<Counts>([&](const char*, auto member) {
      any |= counts.*member != 0;
      counts.*member = scaled(counts.*member);
    });
    if (!any) continue;
    const SourceLine& place = i != 0 ? program->lines[i] : launch.launched_at;
    LineCounts& line = run.lines.emplace_back(LineCounts{place.file, place.line, counts});
    for (const auto& entry : lines[i].worst) line.worst.push_back(entry.second.access);
    accumulate(run.counts, line.counts);
  }
  run.hottest_atomic = hottest_atomic;
  for (const auto& [address, target] : sample.targets) {
    run.hottest_atomic = std::max(
        run.hottest_atomic, target.from_many_blocks ? scaled(target.atomics) : target.atomics);
  }
  run.footprint_load_sectors = scaled(sample.footprint[0]);
  run.footprint_store_sectors = scaled(sample.footprint[1]);
  for (const auto& entry : sample.reach) run.reach.push_back(entry.second);
}

}  // namespace warplab::emulator
