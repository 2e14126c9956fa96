#include "estimate/multiprocessor.hpp"

#include <bit>
#include <cmath>
#include <ranges>

namespace warplab::estimate {
namespace {

constexpr double kLongestTurn = 24;  // cycles of one warp, before the others catch up
constexpr double kTakenBranchCycles = 10;
constexpr double kQueuedRequestCycles = 48;
constexpr std::size_t kInstructionsFetchedTogether = 64;

constexpr std::size_t index_of(Unit unit) { return static_cast<std::size_t>(unit); }

Topic topic_of(Unit unit) {
  return unit == Unit::kDouble    ? Topic("doubles")
         : unit == Unit::kSpecial ? Topic("special-functions")
                                  : Topic("instructions");
}

}  // namespace

Multiprocessor::Multiprocessor(const Card& card, const MachineProgram& program,
                               const Traffic& traffic, const Sharing& sharing)
    : card_(card), program_(program), sharing_(sharing), memory_(card, traffic, sharing) {
  unit_cycles_ = {1.0 / kSchedulers,    card.float_cycles,  card.integer_cycles,
                  card.multiply_cycles, card.double_cycles, card.special_cycles,
                  card.tensor_cycles,   card.integer_cycles};
  // Each takes whole cycles, which leaves out the loop that it was measured in.
  for (double& cycles : unit_cycles_) cycles = std::max(1.0, std::round(cycles * kSchedulers));
  for (std::vector<double>& by_line : unit_busy_) by_line.resize(program.outline().lines.size());
}

Simulation Multiprocessor::run(std::span<const SimulatedBlock> blocks, std::size_t resident,
                               bool is_cold) {
  if (is_cold) code_ready_.resize(program_.stretches().size());
  blocks_ = blocks;
  warps_of_a_block_ = blocks[0].paths->warps.size();
  slots_.resize(std::min(resident, blocks.size()));
  warps_.resize(slots_.size() * warps_of_a_block_);
  for (std::size_t slot = 0; slot < slots_.size(); ++slot) start_block(slot, 0);
  run_warps();
  result_.cycles = now_ + left_out_;

  std::vector<const Server*> servers = memory_.servers();
  servers.push_back(&dispatcher_);
  std::array<Server, kOwnUnits> units;
  for (const auto [unit, by_line] : std::views::enumerate(unit_busy_)) {
    for (const auto [line, cycles] : std::views::enumerate(by_line))
      units[unit].busy.add(topic_of(static_cast<Unit>(unit)), line, cycles / kSchedulers);
    servers.push_back(&units[unit]);
  }
  result_.busiest = std::ranges::max(servers, {}, [](const Server* server) {
                      return server->busy.total();
                    })->busy;
  return std::move(result_);
}

double Multiprocessor::run_alone(const BlockPaths& paths) {
  const double start = now_;
  warps_of_a_block_ = 1;
  slots_ = {{.live = 1}};
  warps_ = {{paths.sample->warps.data(), paths.warps.data()}};
  wakenings_.emplace(now_, 0);
  run_warps();
  return now_ - start;
}

void Multiprocessor::start_block(std::size_t slot, double time) {
  const SimulatedBlock& block = blocks_[next_block_];
  slots_[slot] = {
      .block = next_block_++, .live = warps_of_a_block_, .stands_for = block.stands_for};
  result_.block_starts.push_back(time + left_out_);
  const double dispatch = card_.block_seconds * card_.hertz * sharing_.multiprocessors;
  dispatcher_.busy.add("block-size", 0, block.stands_for * dispatch);
  const double start = dispatcher_.serve(time, dispatch) + card_.block_latency;
  for (std::size_t i = 0; i < warps_of_a_block_; ++i) {
    const std::size_t index = slot * warps_of_a_block_ + i;
    warps_[index] = {&block.paths->sample->warps[i], &block.paths->warps[i], slot};
    wakenings_.emplace(start + static_cast<double>(i) * card_.block_latency_of_a_warp, index);
  }
}

void Multiprocessor::run_warps() {
  while (!wakenings_.empty()) {
    const auto [time, index] = wakenings_.top();
    wakenings_.pop();
    if (under_way_ != 0) fair_time_ += (time - now_) / static_cast<double>(under_way_);
    now_ = time;
    Warp& warp = warps_[index];
    if (std::exchange(warp.is_under_way, true)) {
      left_out_ += (fair_time_ - warp.fair_time_seen) * (warp.weight - 1);
    } else {
      ++under_way_;
    }
    warp.fair_time_seen = fair_time_;
    go_on(index);
  }
}

// The first warp to come to a stretch waits for it piece by piece.
double Multiprocessor::fetch_code(std::size_t stretch, double time) {
  double& ready = code_ready_[stretch];
  const auto size = static_cast<double>(program_.stretches()[stretch].code.size());
  if (ready == 0) ready = time + card_.memory_latency * size / kInstructionsFetchedTogether;
  return std::max(time, ready);
}

void Multiprocessor::go_on(std::size_t index) {
  Warp& warp = warps_[index];
  Slot& slot = slots_[warp.slot];
  const std::vector<MachinePath::Step>& steps = warp.path->steps;
  double time = now_;
  double turn_end = now_ + kLongestTurn;
  for (bool is_first = true; warp.step < steps.size(); is_first = false) {
    const MachinePath::Step step = steps[warp.step];
    const std::vector<MachineInstruction>& code = program_.stretches()[step.stretch].code;
    const MachineInstruction& instruction = code[warp.instruction];
    if (warp.instruction == 0 && !code_ready_.empty()) time = fetch_code(step.stretch, time);
    warp.weight = step.weight;
    for (unsigned waits = instruction.waits; waits != 0; waits &= waits - 1) {
      const Pending& pending = warp.scoreboards[std::countr_zero(waits)];
      if (pending.until <= time) continue;
      result_.stalls.add(pending.topic, pending.line,
                         (pending.until - time) * warp.weight * slot.stands_for);
      time = pending.until;
    }
    if (time > turn_end || (instruction.unit == Unit::kBarrier && time > now_))
      return wakenings_.emplace(time, index);

    time = execute(warp, index % kSchedulers, instruction, time);
    if (is_first)
      turn_end =
          std::max(turn_end, std::min(time, unit_free_[index % kSchedulers][0]) + kLongestTurn);
    if (++warp.instruction == code.size()) {
      warp.instruction = 0;
      ++warp.step;
      if (warp.step < steps.size() && steps[warp.step].stretch != step.stretch + 1)
        time += kTakenBranchCycles;
    }
    if (instruction.unit != Unit::kBarrier) continue;
    result_.stalls.add("barriers", instruction.source_line,
                       (card_.barrier_latency +
                        card_.barrier_latency_of_a_warp * static_cast<double>(slot.live - 1)) *
                           warp.weight * slot.stands_for);
    warp.is_at_barrier = true;
    warp.is_under_way = false;
    --under_way_;
    ++slot.at_barrier;
    return release_barrier_if_complete(warp.slot);
  }
  if (time > now_) return wakenings_.emplace(time, index);
  --under_way_;
  if (--slot.live != 0) return release_barrier_if_complete(warp.slot);
  if (next_block_ < blocks_.size()) start_block(warp.slot, now_);
}

void Multiprocessor::release_barrier_if_complete(std::size_t slot) {
  if (slots_[slot].at_barrier < slots_[slot].live) return;
  slots_[slot].at_barrier = 0;
  double time = std::max(now_, memory_.load_store_free()) + card_.barrier_latency;
  for (std::size_t index = slot * warps_of_a_block_; index < (slot + 1) * warps_of_a_block_;
       ++index) {
    Warp& warp = warps_[index];
    if (!std::exchange(warp.is_at_barrier, false)) continue;
    warp.is_under_way = true;
    warp.fair_time_seen = fair_time_;
    ++under_way_;
    wakenings_.emplace(time, index);
    time += card_.barrier_latency_of_a_warp;
  }
}

// Returns when the warp may start its next instruction.
double Multiprocessor::execute(Warp& warp, std::size_t scheduler,
                               const MachineInstruction& instruction, double time) {
  const double weight = warp.weight * slots_[warp.slot].stands_for;
  const double others = std::max(1.0, sharing_.warps / kSchedulers);
  const auto use = [&](Unit unit, bool twice) {
    const double cycles = unit_cycles_[index_of(unit)] * (twice ? 2 : 1);
    double& free = unit_free_[scheduler][index_of(unit)];
    time = std::max(time, free);
    free = std::max(free, now_) + cycles * others;
    unit_busy_[index_of(unit)][instruction.source_line] += weight * cycles;
  };
  const Unit unit = instruction.unit;
  use(Unit::kNone, instruction.takes_two_turns || unit >= Unit::kMemory);
  if (unit != Unit::kNone && unit < Unit::kMemory)
    use(unit, instruction.takes_two_turns && unit == Unit::kMultiply);

  Topic waits_for = topic_of(unit);
  double ready = time + (unit == Unit::kDouble ? card_.double_latency : card_.special_latency);
  if (unit == Unit::kFence) {
    result_.stalls.add("barriers", instruction.source_line, weight * card_.fence_latency);
    return time + card_.fence_latency;
  }
  if (unit >= Unit::kMemory && unit <= Unit::kBarrier) {
    if (unit != Unit::kConstant)
      time = std::max(time, memory_.load_store_free() - kQueuedRequestCycles);
    ready =
        request(warp, {instruction, now_, time, weight, slots_[warp.slot].block + 1}, waits_for);
  }
  if (instruction.scoreboard < kScoreboards &&
      ready > warp.scoreboards[instruction.scoreboard].until)
    warp.scoreboards[instruction.scoreboard] = {ready, waits_for, instruction.source_line};
  result_.stalls.add("instructions", instruction.source_line, weight * instruction.stall);
  return time + instruction.stall;
}

// Returns when the result is there.
double Multiprocessor::request(Warp& warp, const Issue& issue, Topic& waits_for) {
  const MachineInstruction& instruction = issue.instruction;
  if (instruction.unit >= Unit::kShuffle || instruction.requests == 0) return memory_.serve(issue);
  double ready = issue.time;
  for (int i = 0; i < instruction.requests; ++i) {
    const std::uint32_t index = warp.path->requests[warp.request++];
    if (index == MachinePath::kNoRequest) continue;
    const Request& request = warp.sample->requests[index];
    result_.has_stored |= request.space == Request::kGlobal && request.kind != Request::kLoad;
    if (request.space == Request::kGlobal)
      waits_for = request.kind == Request::kAtomic ? Topic("atomics") : Topic("loads-in-flight");
    ready = std::max(
        ready, memory_.serve(
                   issue, request,
                   std::span(warp.sample->lines).subspan(request.first_line, request.line_count)));
  }
  return ready;
}

}  // namespace warplab::estimate
