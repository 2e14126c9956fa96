#include "estimate/machine_program.hpp"

#include <algorithm>
#include <map>
#include <ranges>
#include <span>

namespace warplab::estimate {
namespace {

using Code = std::span<const MachineInstruction>;

bool is_inside(Code code, std::int64_t index) { return index >= 0 && index < std::ssize(code); }

// The assembler may put a parameter's load, or a spill, down to any statement.
bool stands_for_requests(const MachineInstruction& one, const Outline::Statement& statement) {
  if (statement.requests == 0) return false;
  if (one.unit == Unit::kConstant) return statement.may_be_constant;
  if (one.unit == Unit::kLocalMemory) return statement.may_be_local;
  return one.unit == Unit::kMemory && one.is_atomic == statement.is_atomic;
}

// A division, say, jumps over a call that it needs only for odd values.
bool skips_a_call(Code code, std::size_t branch) {
  const std::size_t target = code[branch].target;
  return std::ranges::contains(code.subspan(branch, target - branch), Unit::kCall,
                               &MachineInstruction::unit);
}

// One of the assembler's own, up to its first return.
void append_routine(Code code, const MachineInstruction& call,
                    std::vector<MachineInstruction>& to) {
  for (std::int64_t i = call.target; is_inside(code, i) && code[i].unit != Unit::kReturn; ++i) {
    MachineInstruction& copy = to.emplace_back(code[i]);
    copy.statement = call.statement;
    copy.source_line = call.source_line;
  }
}

}  // namespace

MachineProgram::MachineProgram(const MachineCode& code, Outline outline)
    : registers_(code.registers),
      outline_(std::move(outline)),
      paid_by_segment_(outline_.starts_round.size()) {
  if (outline_.statements.empty()) return;
  std::vector<MachineInstruction> placed = code.instructions;
  for (MachineInstruction& instruction : placed) {
    const auto after = std::ranges::upper_bound(outline_.statements, instruction.ptx_line, {},
                                                &Outline::Statement::ptx_line);
    instruction.statement = std::max<std::ptrdiff_t>(after - outline_.statements.begin() - 1, 0);
    instruction.source_line = outline_.statements[instruction.statement].source_line;
  }
  std::vector<bool> merges(outline_.statements.size());
  for (const MachineInstruction& one : placed)
    merges[one.statement] = merges[one.statement] || one.merges;
  for (MachineInstruction& one : placed) {
    one.merges = merges[one.statement];
    one.requests = stands_for_requests(one, outline_.statements[one.statement]) ? 1 : 0;
  }
  cut_stretches(placed);
  for (const auto [index, stretch] : std::views::enumerate(stretches_)) {
    choose_keys(stretch);
    for (const std::uint32_t key : stretch.keys)
      paid_by_segment_[outline_.statements[key].segment].push_back(index);
  }
}

void MachineProgram::cut_stretches(const std::vector<MachineInstruction>& code) {
  // Other branches lie within what one statement has become, or in the assembler's routines.
  const auto is_of_the_ptx = [&](const MachineInstruction& one) {
    return one.unit >= Unit::kBranch && role_of(one) <= Outline::kCall;
  };
  std::vector<bool> starts(code.size() + 1);
  std::vector<bool> is_routine(code.size() + 1);
  starts[0] = true;
  for (const auto [index, one] : std::views::enumerate(code)) {
    if (!is_inside(code, one.target)) continue;
    if (is_of_the_ptx(one)) starts[index + 1] = starts[one.target] = true;
    if (one.unit == Unit::kCall && !is_of_the_ptx(one))
      starts[one.target] = is_routine[one.target] = true;
    // A clock is read at a segment's end.
    if (role_of(one) == Outline::kCall && one.unit < Unit::kBranch) starts[index + 1] = true;
  }
  std::map<std::int64_t, std::uint32_t> stretch_at;
  for (std::size_t i = 0; i < code.size(); ++i) {
    const MachineInstruction& one = code[i];
    if (is_routine[i]) {
      while (i + 1 < code.size() && (!starts[i + 1] || is_routine[i + 1])) ++i;
      continue;
    }
    if (one.unit == Unit::kBranch && std::cmp_equal(one.target, i))
      break;  // the padding at the end
    if (starts[i]) {
      stretch_at[i] = stretches_.size();
      stretches_.emplace_back();
    }
    Stretch& stretch = stretches_.back();
    stretch.code.push_back(one);
    if (one.unit < Unit::kBranch || !is_inside(code, one.target)) continue;
    const bool goes_back = std::cmp_less_equal(one.target, i);
    if (is_of_the_ptx(one)) {
      stretch.goes_back = goes_back && one.unit == Unit::kBranch && stretch_at.contains(one.target);
      if (stretch.goes_back) stretch.loop_start = stretch_at[one.target];
    } else if (one.unit == Unit::kCall) {
      if (!one.is_guarded) append_routine(code, one, stretch.code);
    } else if (!goes_back && (!one.is_guarded || skips_a_call(code, i))) {
      while (std::cmp_less(i + 1, one.target) && !starts[i + 1]) ++i;
    }
  }
}

// Of the statements with the most telling role, one with a usual number of instructions.
std::pair<std::uint32_t, std::uint32_t> MachineProgram::key_of(const Stretch& stretch,
                                                               bool takes_guarded) const {
  std::map<std::uint32_t, std::uint32_t> telling;
  std::map<std::uint32_t, std::uint32_t> by_segment;
  const auto rank = [&](const MachineInstruction& one) {
    if (one.is_guarded && !takes_guarded) return Outline::kBranch;
    const Outline::Statement& statement = outline_.statements[one.statement];
    const bool is_its_work =
        statement.requests != 0
            ? one.requests != 0 && statement.requests == 1 && !statement.is_atomic
            : one.unit == Unit::kFloat || one.unit == Unit::kDouble || one.unit == Unit::kShuffle ||
                  one.unit == Unit::kBarrier;
    return statement.role == Outline::kLasting && !is_its_work ? Outline::kExpanded
                                                               : statement.role;
  };
  const Outline::Role best = std::ranges::max(stretch.code | std::views::transform(rank));
  for (const MachineInstruction& one : stretch.code) {
    if (rank(one) != best) continue;
    ++telling[one.statement];
    ++by_segment[outline_.statements[one.statement].segment];
  }
  const std::uint32_t segment = std::ranges::max_element(by_segment, {}, [](const auto& entry) {
                                  return entry.second;
                                })->first;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> counts;
  for (const auto [statement, count] : telling) {
    if (outline_.statements[statement].segment == segment) counts.emplace_back(count, statement);
  }
  std::ranges::sort(counts);
  const auto [copies, key] = counts[(counts.size() - 1) / 3];
  return {key, best >= Outline::kPlain && outline_.repeats[segment] ? copies : 1};
}

void MachineProgram::choose_keys(Stretch& stretch) const {
  std::tie(stretch.keys[0], stretch.copies) = key_of(stretch, true);
  stretch.keys[1] = key_of(stretch, false).first;
  // Plain work is often moved in from other places, so it proves nothing.
  if (outline_.statements[stretch.keys[1]].role != Outline::kLasting)
    stretch.keys[1] = stretch.keys[0];
  std::map<std::uint32_t, std::uint32_t> requesting;
  for (const MachineInstruction& one : stretch.code) {
    if (!std::ranges::contains(stretch.statements, one.statement))
      stretch.statements.push_back(one.statement);
    requesting[one.statement] += one.requests;
  }
  for (MachineInstruction& one : stretch.code) {
    const std::uint32_t requests = outline_.statements[one.statement].requests;
    if (one.requests != 0 && requests > 1)
      one.requests = std::clamp(requests * stretch.copies / requesting[one.statement], 1U, 255U);
  }
}

class MachineProgram::Follower {
 public:
  Follower(const MachineProgram& program, const WarpSample& warp)
      : program_(program),
        statements_(program.outline_.statements),
        paid_(program.paid_by_segment_.size()),
        weights_(paid_.size()),
        spent_(statements_.size()),
        first_request_(statements_.size(), MachinePath::kNoRequest),
        next_request_(warp.requests.size()) {
    for (const std::uint32_t segment : warp.segments) ++weights_[segment];
    for (const auto [segment, runs] : std::views::enumerate(warp.runs))
      weights_[segment] = runs / std::max(weights_[segment], 1.0F);
    for (std::size_t i = warp.requests.size(); i-- > 0;)
      next_request_[i] = std::exchange(first_request_[warp.requests[i].statement], i);
    std::vector<std::size_t> round_of(paid_.size(), SIZE_MAX);
    std::size_t round = 0;
    for (const std::uint32_t segment : warp.segments) {
      if (program.outline_.starts_round[segment]) {
        end_round();
        ++round;
      }
      ++paid_[segment];
      if (std::exchange(round_of[segment], round) != round)
        due_.append_range(program.paid_by_segment_[segment]);
    }
    end_round();
  }

  MachinePath take() { return std::move(path_); }

 private:
  bool pays(std::uint32_t key, const Stretch& stretch) const {
    return spent_[key] + stretch.copies <= paid_[statements_[key].segment];
  }

  bool is_paid(std::uint32_t index) const {
    const Stretch& stretch = program_.stretches_[index];
    return pays(stretch.keys[0], stretch) || pays(stretch.keys[1], stretch);
  }

  void run(std::uint32_t index) {
    const Stretch& stretch = program_.stretches_[index];
    const std::uint32_t key = stretch.keys[pays(stretch.keys[1], stretch) ? 1 : 0];
    path_.steps.push_back({index, weights_[statements_[key].segment]});
    for (const std::uint32_t statement : stretch.statements) {
      spent_[statement] =
          std::min(spent_[statement] + stretch.copies, paid_[statements_[statement].segment]);
    }
    for (const MachineInstruction& one : stretch.code) {
      for (int i = 0; i < one.requests; ++i) {
        std::uint32_t& next = first_request_[one.statement];
        path_.requests.push_back(next);
        if (next != MachinePath::kNoRequest) next = next_request_[next];
      }
    }
  }

  // Where to go on after place `at` in `due_`: back, if a loop ends there that can go round again.
  std::size_t after(std::size_t at) const {
    const std::uint32_t end = at + 1 < due_.size() ? due_[at + 1] : program_.stretches_.size();
    for (std::uint32_t index = due_[at]; index < end; ++index) {
      const Stretch& stretch = program_.stretches_[index];
      if (!stretch.goes_back) continue;
      for (std::size_t i = std::ranges::lower_bound(due_, stretch.loop_start) - due_.begin();
           i <= at; ++i) {
        if (is_paid(due_[i])) return i;
      }
    }
    return at + 1;
  }

  void end_round() {
    std::ranges::sort(due_);
    due_.erase(std::ranges::unique(due_).begin(), due_.end());
    for (std::size_t at = 0; at < due_.size(); at = after(at)) {
      if (is_paid(due_[at])) run(due_[at]);
    }
    due_.clear();
  }

  const MachineProgram& program_;
  const std::vector<Outline::Statement>& statements_;
  std::vector<std::uint32_t> paid_;           // by segment
  std::vector<float> weights_;                // likewise
  std::vector<std::uint32_t> spent_;          // by statement
  std::vector<std::uint32_t> first_request_;  // likewise
  std::vector<std::uint32_t> next_request_;   // of the same statement
  std::vector<std::uint32_t> due_;            // the stretches that this round may pay for
  MachinePath path_;
};

MachinePath MachineProgram::follow(const WarpSample& warp) const {
  return Follower(*this, warp).take();
}

}  // namespace warplab::estimate
