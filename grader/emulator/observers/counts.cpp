#include "emulator/observers/counts.hpp"

#include <algorithm>
#include <cmath>

#include "trace/fields.hpp"

namespace warplab::emulator {
namespace {

void count_instruction(Counts& counts, Cost cost, std::uint64_t runs) {
  static constexpr std::uint64_t Counts::* kFields[] = {&Counts::float_instructions,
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

void Counter::on(const LaunchStarted&) {
  segments_.assign(core_.program->segments.size(), {});
  lines_.assign(core_.program->lines.size(), {});
  costs_.assign(core_.program->sites.size(), {});
  sample_ = {};
}

void Counter::on(const LoadedAgain& event) {
  const Instruction& load = *event.request.instruction;
  if (load.access.counted)
    add_costs(lines_[load.line].counts, event.request, load.access.width, event.times);
}

void Counter::add(const Counter& other) {
  for (std::size_t i = 0; i < segments_.size(); ++i) {
    segments_[i].runs += other.segments_[i].runs;
    segments_[i].divergent += other.segments_[i].divergent;
  }
  for (std::size_t i = 0; i < lines_.size(); ++i) {
    LineTally& line = lines_[i];
    accumulate(line.counts, other.lines_[i].counts);
    for (const auto& [kind, example] : other.lines_[i].worst) {
      const std::uint64_t score = other.lines_[i].worst_score[kind];
      if (score < line.worst_score[kind]) continue;
      if (score == line.worst_score[kind] && example.block > line.worst[kind].block) continue;
      line.worst_score[kind] = score;
      line.worst[kind] = example;
    }
  }
}

bool Counter::has_run(std::uint64_t instructions) const {
  std::uint64_t done = 0;
  for (std::size_t i = 0; i < segments_.size(); ++i) {
    done += segments_[i].runs *
            (core_.program->segments[i].past_control() - core_.program->segments[i].first);
  }
  return done >= instructions;
}

std::vector<Counts> Counter::counts_by_line() const {
  std::vector<Counts> counts;
  counts.reserve(lines_.size());
  for (const LineTally& line : lines_) counts.push_back(line.counts);
  for (std::size_t i = 0; i < segments_.size(); ++i) {
    if (segments_[i].runs == 0) continue;
    const Segment& segment = core_.program->segments[i];
    for (std::uint32_t at = segment.first; at < segment.past_control(); ++at) {
      const Instruction& instruction = core_.program->code[at];
      count_instruction(counts[instruction.line], instruction.cost, segments_[i].runs);
    }
    counts[core_.program->code[segment.past_control() - 1].line].divergent_branches +=
        segments_[i].divergent;
  }
  return counts;
}

std::uint64_t Counter::work() const {
  std::uint64_t total = 0;
  for (std::size_t i = 0; i < segments_.size(); ++i)
    total += segments_[i].runs * core_.program->segments[i].work;
  return total;
}

void Counter::note_edges_done() {
  sample_.edge_lines = counts_by_line();
  sample_.edge_work = work();
  sample_.edge_moved_bytes = core_.moved_bytes;
  for (auto& entry : sample_.targets) entry.second.edge_atomics = entry.second.atomics;
}

void Counter::summarize(std::uint64_t blocks_run, LaunchResult& result) {
  KernelRun& run = result.run;
  const std::uint64_t blocks = core_.blocks_in_grid;
  const std::uint64_t edges = sample_.edge_lines.empty() ? 0 : kEdgeBlocks;
  const auto scaled = [&](std::uint64_t count, std::uint64_t of_edges) -> std::uint64_t {
    if (blocks == blocks_run) return count;
    const double factor =
        static_cast<double>(blocks - edges) / static_cast<double>(blocks_run - edges);
    return of_edges + std::llround(static_cast<double>(count - of_edges) * factor);
  };
  std::vector<Counts> counts = counts_by_line();
  for (std::size_t i = 0; i < lines_.size(); ++i) {
    bool any = false;
    for_each_field<Counts>([&](const char*, auto member) {
      any |= counts[i].*member != 0;
      counts[i].*member = scaled(counts[i].*member, edges != 0 ? sample_.edge_lines[i].*member : 0);
    });
    if (!any) continue;
    const SourceLine& place = i != 0 ? core_.program->lines[i] : core_.launch->launched_at;
    LineCounts& line = run.lines.emplace_back(LineCounts{place.file, place.line, counts[i]});
    for (const auto& entry : lines_[i].worst) line.worst.push_back(entry.second.access);
    accumulate(run.counts, line.counts);
  }
  for (const auto& [address, target] : sample_.targets) {
    const std::uint64_t atomics =
        target.from_many_blocks ? scaled(target.atomics, target.edge_atomics) : target.atomics;
    run.hottest_atomic = std::max(run.hottest_atomic, atomics);
  }
  result.work = static_cast<double>(scaled(work(), sample_.edge_work));
  run.moved_bytes = scaled(core_.moved_bytes, sample_.edge_moved_bytes);
  for (const auto& entry : sample_.reach) run.reach.push_back(entry.second);
}

void Counter::keep_example(Warp& warp, const Request& request, LineTally& line,
                           LineTally::Kind kind, std::uint64_t score) {
  static constexpr const char* kSpaces[] = {"global", "global", "shared", "shared", "constant"};
  const Access& access = request.instruction->access;
  line.worst_score[kind] = score;
  LineTally::Example& example = line.worst[kind];
  example = {warp.block->index,
             {kSpaces[kind], access.kind == Access::kStore, access.width, request.lanes}};
  for_each_lane(request.lanes,
                [&](unsigned lane) { example.access.addresses[lane] = request.offset(lane); });
}

void Counter::note_reach(const Request& request) {
  const Access& access = request.instruction->access;
  Address highest = 0;
  for_each_lane(request.lanes & ~request.repeats,
                [&](unsigned lane) { highest = std::max(highest, request.address(lane)); });
  const std::string& name = request.region->allocation->name;
  if (name.empty()) return;
  Reach& reach = sample_.reach[request.region->begin];
  if (reach.buffer.empty()) reach.buffer = name;
  reach.offset = std::max(reach.offset, highest + access.width - 1 - request.region->begin);
}

void Counter::count_atomic(Warp& warp, const Request& request) {
  Counts& counts = lines_[line_of(warp, *request.instruction)].counts;
  const bool global = request.region->space == Space::kGlobal;
  if (!request.continued)
    ++(global ? counts.global_atomic_requests : counts.shared_atomic_requests);
  counts.atomic_conflicts += repeated_lanes(request);
  if (!global || !core_.is_sample()) return;
  note_reach(request);
  for_each_lane(request.lanes, [&](unsigned lane) {
    Sample::Target& target = sample_.targets[request.address(lane)];
    if (target.atomics++ == 0) target.first_block = warp.block->index;
    if (target.first_block != warp.block->index) target.from_many_blocks = true;
  });
}

}  // namespace warplab::emulator
