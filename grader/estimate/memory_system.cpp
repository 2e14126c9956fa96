#include "estimate/memory_system.hpp"

#include <bit>
#include <cmath>

namespace warplab::estimate {
namespace {

constexpr int kBlockShift = 44;  // above any line's number
constexpr double kLoadWindowCycles = 2000;
// The best rate that can be measured is this share of the one at which queues would have no end.
constexpr double kHighestLoad = 0.92;
constexpr std::uint64_t kNeighbouringLines =
    4;  // that lie in one slice of L2, and one bank of memory
constexpr double kHostLatencyFactor = 3;

std::uint64_t scrambled(std::uint64_t bits) {
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return bits ^ bits >> 31;
}

int sectors_in(std::uint32_t words) { return std::popcount(whole_sectors(words)) / 8; }

// Lone sectors cost the memory less when they come in order.
double ease_of(const Request& request) { return request.is_scattered ? 1 : 0.8; }

// For a line of which that many sectors are used.
double between(double one, double all, int sectors) {
  return one + (all - one) * (sectors - 1) / 3;
}

// Reads and writes that take turns cost more than each alone, and more still out of order.
double mixing_cost(const Card& card, const Traffic& traffic) {
  const double apart = 2 / (1 / card.read_bytes_per_second + 1 / card.write_bytes_per_second);
  const double mixed =
      std::lerp(card.copy_bytes_per_second, card.looped_copy_bytes_per_second, traffic.drift);
  return std::lerp(1.0, apart / mixed, 4 * traffic.written_share * (1 - traffic.written_share));
}

}  // namespace

MemorySystem::Cache::Line& MemorySystem::Cache::at(std::uint64_t tag, auto evicted) {
  const std::uint64_t hash = scrambled(tag) >> 32;
  const std::span set =
      std::span(lines_).subspan((hash * (lines_.size() / kWays) >> 32) * kWays, kWays);
  auto line = std::ranges::find(set, tag, &Line::tag);
  if (line == set.end()) {
    line = std::ranges::min_element(set, {}, &Line::used);
    if (line->used != 0 && evicts_any_) line = set.begin() + scrambled(uses_) % kWays;
    if (line->used != 0) evicted(*line);
    *line = {tag};
  }
  line->used = ++uses_;
  return *line;
}

// One request to global memory, on its way.
struct MemorySystem::Transfer {
  const Issue& issue;
  const Request& request;
  const Traffic::Buffer& buffer;
  double time;
  // Neighbouring lines are in a cache together or not at all, and wait alike.
  double chance;
  double delay;
  std::uint64_t tag = 0;
  bool is_common = false;
};

MemorySystem::MemorySystem(const Card& card, const Traffic& traffic, const Sharing& sharing)
    : card_(card),
      traffic_(traffic),
      sharing_(sharing),
      card_cycles_(card.hertz * sharing.multiprocessors * sharing.warps),
      mixing_cost_(mixing_cost(card, traffic)),
      l1_(std::min(sharing.l1_bytes / kLineBytes, 4.0 * sharing.most_lines), false),
      l2_(std::min(card.l2_usable_bytes / sharing.multiprocessors / kLineBytes,
                   4.0 * sharing.most_lines),
          true),
      atomic_units_(std::bit_ceil(static_cast<unsigned>(
          std::clamp(card.atomic_sector_seconds / card.atomic_scattered_seconds, 1.0, 256.0)))) {}

std::vector<const Server*> MemorySystem::servers() const {
  std::vector servers{&load_store_, &constants_, &second_level_, &memory_, &host_link_};
  for (const Server& unit : atomic_units_) servers.push_back(&unit);
  return servers;
}

// Returns when its last pass starts.
double MemorySystem::in_the_load_store_unit(const Issue& issue, double needed, double cycles,
                                            Topic waste) {
  const std::uint32_t line = issue.instruction.source_line;
  load_store_.busy.add("cache", line, issue.weight * needed);
  if (cycles > needed) load_store_.busy.add(waste, line, issue.weight * (cycles - needed));
  return std::max(issue.time, load_store_.serve(issue.turn_start, cycles * sharing_.warps)) +
         std::max(cycles - 1, 0.0);
}

double MemorySystem::serve(const Issue& issue) {
  switch (issue.instruction.unit) {
    case Unit::kShuffle:
      return in_the_load_store_unit(issue, 0, card_.shuffle_cycles, "instructions") +
             card_.shuffle_latency;
    case Unit::kBarrier:  // it queues with the warp's accesses, which it must not pass
      return in_the_load_store_unit(issue, 0, card_.barrier_latency_of_a_warp, "barriers");
    case Unit::kConstant:
      return serve(issue, {.space = Request::kConstant}, {});
    default:
      return serve(issue, {.space = Request::kLocal}, {});
  }
}

double MemorySystem::serve_shared(const Issue& issue, const Request& request) {
  const MachineInstruction& instruction = issue.instruction;
  const double least = instruction.is_wide ? 2 : 1;
  const double needed = std::max<double>(request.ideal_passes, least);
  double passes = std::max<double>(request.passes, least);
  const bool takes_turns = request.kind == Request::kAtomic && !instruction.merges;
  if (takes_turns) passes = std::max<double>(passes, request.lanes_at_bank);
  if (instruction.retries)
    passes = std::max(passes, request.lanes_at_address * card_.shared_retry_cycles);
  return in_the_load_store_unit(issue, needed * card_.shared_cycles, passes * card_.shared_cycles,
                                takes_turns ? Topic("atomics") : Topic("bank-conflicts")) +
         (passes - needed) + card_.shared_latency;
}

double MemorySystem::serve(const Issue& issue, const Request& request,
                           std::span<const LineUse> lines) {
  if (request.space == Request::kShared) return serve_shared(issue, request);
  if (request.space == Request::kLocal) {
    if (request.kind == Request::kStore) {
      const double cycles = request.ideal_passes * card_.l2_line_write_seconds * card_cycles_;
      second_level_.busy.add("local-memory", issue.instruction.source_line,
                             issue.weight * cycles / sharing_.warps);
      second_level_.serve(issue.time, cycles);
    }
    return in_the_load_store_unit(issue, 0, request.ideal_passes, "local-memory") +
           card_.l1_latency;
  }
  if (request.space == Request::kConstant) {
    const double cycles = request.passes * card_.constant_cycles;
    constants_.busy.add("constant", issue.instruction.source_line, issue.weight * cycles);
    return std::max(issue.time, constants_.serve(issue.turn_start, cycles * sharing_.warps)) +
           cycles - card_.constant_cycles + card_.constant_latency;
  }
  static constexpr Traffic::Buffer kUnknown;
  const auto known = traffic_.buffers.find(request.buffer);
  const double passes = std::max<double>(request.passes, lines.size() * card_.l1_line_cycles);
  const double start = in_the_load_store_unit(issue, request.ideal_passes, passes, "coalescing");
  Transfer transfer{issue, request, known != traffic_.buffers.end() ? known->second : kUnknown,
                    start};
  double ready = start + card_.l1_latency;
  for (const LineUse& use : lines) {
    const std::uint64_t bits =
        scrambled(use.line / kNeighbouringLines + (issue.block << kBlockShift));
    transfer.chance = static_cast<double>(bits >> 32) / 0x1p32;
    transfer.delay = (static_cast<double>(bits & UINT32_MAX) + 1) / 0x1p32;
    transfer.time = start;
    transfer.is_common = traffic_.common_lines.contains(use.line);
    transfer.tag = use.line | (transfer.is_common ? 0 : issue.block << kBlockShift);
    if (request.kind == Request::kStore) {
      store(transfer, use);
    } else {
      ready = std::max(
          ready, request.kind == Request::kLoad ? load(transfer, use) : update(transfer, use));
    }
  }
  return ready;
}

double MemorySystem::load(Transfer& transfer, const LineUse& use) {
  Cache::Line& line = l1_.at(transfer.tag, [](const Cache::Line&) {});
  const std::uint32_t missing =
      whole_sectors(use.words) & (transfer.request.skips_l1 ? ~0U : ~line.valid);
  if (missing == 0) return line.ready;
  line.valid |= missing;
  through_l2(
      transfer, {.words = missing},
      between(card_.l2_sector_read_seconds, card_.l2_line_read_seconds, sectors_in(missing)));
  return line.ready = std::max(line.ready, fetch(transfer, missing));
}

void MemorySystem::store(Transfer& transfer, const LineUse& use) {
  const bool is_whole = use.words == whole_sectors(use.words);
  if (transfer.request.kind == Request::kStore) {
    through_l2(transfer, use,
               between(card_.l2_sector_write_seconds,
                       is_whole ? card_.l2_line_write_seconds : card_.l2_partial_line_write_seconds,
                       sectors_in(use.words)));
  }
  bool was_evicted = false;
  Cache::Line& line = in_l2(transfer, was_evicted);
  const std::uint32_t before = whole_sectors(std::exchange(line.written, line.written | use.words));
  const std::uint32_t after = whole_sectors(line.written);
  if (after == before || (!was_evicted && transfer.chance >= transfer.buffer.is_written_back))
    return;
  // A line costs at least as much as one that is written alone.
  const auto cost = [&](std::uint32_t words, double bytes_per_second, double least) {
    return words == 0 ? 0 : std::max(4 * std::popcount(words) / bytes_per_second, least);
  };
  const auto added = [&](double bytes_per_second, double least) {
    return cost(after, bytes_per_second, least) - cost(before, bytes_per_second, least);
  };
  const double alone = std::min(ease_of(transfer.request) * card_.scattered_write_seconds / 2,
                                kLineBytes / card_.write_bytes_per_second);
  double seconds = added(card_.write_bytes_per_second, alone);
  const bool is_read_first = !is_whole && (use.words & ~line.valid) != 0 &&
                             (was_evicted || transfer.buffer.is_written_in_part);
  if (is_read_first) seconds += added(card_.read_bytes_per_second, alone);
  const bool is_completed = !was_evicted && !transfer.buffer.is_written_in_part;
  if (is_completed) seconds = added(card_.write_bytes_per_second, 0);
  on_the_bus(transfer, seconds, 4 * std::popcount(is_completed ? after & ~before : use.words));
}

double MemorySystem::update(Transfer& transfer, LineUse use) {
  if (transfer.issue.instruction.merges) use.repeats = use.turns = 1;
  const double at_one_address =
      use.repeats *
      (transfer.request.is_of_floats ? card_.atomic_float_seconds : card_.atomic_integer_seconds);
  const double in_the_line = use.turns * card_.atomic_sector_seconds;
  const double spread = use.turns * card_.atomic_scattered_seconds * card_cycles_;
  const std::uint32_t source_line = transfer.issue.instruction.source_line;
  second_level_.busy.add("atomics", source_line, transfer.issue.weight * spread / sharing_.warps);
  transfer.time = second_level_.serve(transfer.time, spread);

  // Other multiprocessors wait for a unit only where they use the same lines. One address keeps a
  // unit busy only if the unit has little else to do.
  const double seconds = use.repeats > 1 || !transfer.request.is_scattered
                             ? std::max(at_one_address, in_the_line)
                             : in_the_line;
  const double cycles = seconds * card_.hertz * (transfer.is_common ? sharing_.multiprocessors : 1);
  Server& unit = atomic_units_[(use.line / kNeighbouringLines + (transfer.tag >> kBlockShift)) %
                               atomic_units_.size()];
  unit.busy.add("atomics", source_line, transfer.issue.weight * cycles);
  const double start = unit.serve(transfer.time, cycles * sharing_.warps);
  const double ready = fetch(transfer, use.words) + (start - transfer.time);
  store(transfer, use);
  return ready;
}

double MemorySystem::through_l2(Transfer& transfer, const LineUse& use, double seconds) {
  const bool reads = transfer.request.kind == Request::kLoad;
  const double link =
      sectors_in(use.words) * (reads ? card_.link_read_cycles : card_.link_write_cycles);
  const double cycles = std::max(link, seconds * card_.hertz * sharing_.multiprocessors);
  const double packed =
      std::min(1.0, 1.0 * transfer.request.ideal_passes / transfer.request.line_count);
  const std::uint32_t line = transfer.issue.instruction.source_line;
  // A row that merely straddles two lines is no fault.
  const double needed = packed >= 0.5 ? 1 : packed;
  second_level_.busy.add("cache", line, transfer.issue.weight * cycles * needed);
  second_level_.busy.add("coalescing", line, transfer.issue.weight * cycles * (1 - needed));
  return transfer.time = second_level_.serve(transfer.time, cycles * sharing_.warps);
}

MemorySystem::Cache::Line& MemorySystem::in_l2(Transfer& transfer, bool& was_evicted) {
  // A line that many multiprocessors use takes room only once.
  const bool can_be_lost = !traffic_.fits_in_l2 && !transfer.is_common;
  Cache::Line& line = l2_.at(transfer.tag, [&](const Cache::Line& old) {
    if (!traffic_.fits_in_l2) evicted_.insert(old.tag);
  });
  const double own_share = transfer.request.kind == Request::kLoad
                               ? transfer.buffer.is_read
                               : transfer.buffer.is_written_back;
  was_evicted = can_be_lost && transfer.chance < own_share && evicted_.contains(transfer.tag);
  return line;
}

double MemorySystem::fetch(Transfer& transfer, std::uint32_t words) {
  bool was_evicted = false;
  Cache::Line& line = in_l2(transfer, was_evicted);
  const std::uint32_t missing = whole_pairs(words & ~line.valid & ~line.written);
  const double from_l2 = transfer.time + card_.l2_latency;
  line.valid |= missing;
  if (missing == 0 || transfer.chance >= transfer.buffer.is_read)
    return std::max(from_l2, line.ready);
  const double whole = 4 * std::popcount(missing) / card_.read_bytes_per_second;
  const double seconds =
      transfer.request.line_count > 2 * transfer.request.ideal_passes && missing != ~0U &&
              line.valid == missing
          ? std::max(whole, ease_of(transfer.request) * card_.scattered_read_seconds)
          : whole;
  const double useful =
      was_evicted
          ? 0
          : std::min(1.0, 2.0 * transfer.request.ideal_passes / transfer.request.line_count);
  const double start = on_the_bus(transfer, seconds, useful * 4 * std::popcount(missing));
  if (transfer.buffer.is_on_host)
    return line.ready = start + kHostLatencyFactor * card_.memory_latency;

  const double load = kHighestLoad * std::min(1.0, recent_load_);
  const double turning =
      4 * traffic_.written_share * (1 - traffic_.written_share) * card_.turning_latency;
  const double queueing = card_.queueing_latency * load / (1 - load) + turning * load;
  const double spread = card_.memory_latency_spread;
  return line.ready =
             start + card_.memory_latency + queueing - spread * (1 + std::log(transfer.delay));
}

// Returns when it starts.
double MemorySystem::on_the_bus(Transfer& transfer, double seconds, double needed_bytes) {
  const std::uint32_t line = transfer.issue.instruction.source_line;
  const double weight = transfer.issue.weight / sharing_.warps;
  if (transfer.buffer.is_on_host) {
    const double cycles =
        seconds * card_.read_bytes_per_second / card_.pinned_bytes_per_second * card_cycles_;
    host_link_.busy.add("copies", line, weight * cycles);
    return host_link_.serve(transfer.time, cycles);
  }
  const double cycles = seconds * mixing_cost_ * card_cycles_;
  const double rate = std::min(card_.read_bytes_per_second, card_.write_bytes_per_second);
  const double needed = std::min(cycles, needed_bytes / rate * mixing_cost_ * card_cycles_);
  memory_.busy.add("bandwidth", line, weight * needed);
  memory_.busy.add("coalescing", line, weight * (cycles - needed));
  const double start = memory_.serve(transfer.time, cycles);
  recent_load_ =
      recent_load_ * std::exp((std::exchange(recent_load_at_, start) - start) / kLoadWindowCycles) +
      cycles / kLoadWindowCycles;
  return start;
}

}  // namespace warplab::estimate
