// Which loads can race, judged by what becomes of their values.
#include <algorithm>
#include <optional>

#include "emulator/program/passes.hpp"

namespace warplab::emulator {
namespace {

constexpr int kLongestChain = 8;  // of sums and copies that make an address

struct Place {
  Operand::Bank bank;
  std::uint64_t base;  // a register's number, or a variable's address
  std::uint64_t offset;
};

// Sees through copies and constant offsets and, with `any_index`, through every sum.
Place place_of(const Program& program, const DataFlow& data, const Instruction& access,
               bool any_index) {
  Operand base = access.in[0];
  std::uint64_t offset = access.immediate;
  for (int step = 0; step < kLongestChain && base.is_register(); ++step) {
    if (data.writers(base).size() != 1) break;
    const Instruction& writer = *data.writers(base).front();
    if (writer.flow == Flow::kSum && !writer.in[1].is_register()) {
      offset += program.value_of(writer.in[1]);
    } else if (writer.flow != Flow::kCopy && !(any_index && writer.flow == Flow::kSum)) {
      break;
    }
    base = writer.in[0];
  }
  return {base.bank, base.is_register() ? base.offset : program.value_of(base), offset};
}

// A loop that probes a table computes each address anew, so for a compare-and-swap the array will
// do.
bool reach_one_place(const Program& program, const DataFlow& data, const Instruction& load,
                     const Instruction& atomic) {
  const bool any_index = atomic.access.compares;
  const Place read = place_of(program, data, load, any_index);
  const Place updated = place_of(program, data, atomic, any_index);
  return read.bank == updated.bank && read.base == updated.base &&
         (any_index || read.offset == updated.offset);
}

bool decides(const ControlFlow& control, const DataFlow::Instructions& users,
             const Instruction& atomic) {
  return std::ranges::any_of(users, [&](const Instruction* user) {
    return user == &atomic || (user->control == Control::kBranch &&
                               control.decided_by(control.node_of(*user))[control.node_of(atomic)]);
  });
}

struct Condition {
  Operand predicate;
  bool negated = false;
};

// What must hold for the instruction's result to depend on `value`, if there is such a thing.
std::optional<Condition> condition_for(const Instruction& instruction, const Operand& value) {
  const Flow flow = instruction.flow;
  if (instruction.guard || (flow != Flow::kSelect && flow != Flow::kBoth && flow != Flow::kEither))
    return {};
  for (const std::size_t side : {0, 1}) {
    const Operand& source = instruction.in[side];
    const Operand& predicate = instruction.in[flow == Flow::kSelect ? 2 : 1 - side];
    if (source.is_register() && source.offset == value.offset && predicate.is_register()) {
      return Condition{predicate, flow == Flow::kSelect ? side == 1 : flow == Flow::kEither};
    }
  }
  return {};
}

// The instruction through which all that is computed from the first one passes on a condition.
std::optional<std::pair<const Instruction*, Condition>> find_select(
    std::span<const Instruction> code, const DataFlow& data) {
  const Operand& address = code[0].in[0];
  std::vector<std::uint32_t> derived;
  std::size_t unseen_reads = 0;
  bool address_is_kept = true;
  const auto follow_results = [&](const Instruction& instruction, bool are_derived) {
    instruction.for_each_write([&](const Operand& result) {
      address_is_kept &= !address.is_register() || result.offset != address.offset;
      if (!are_derived) return;
      derived.push_back(result.offset);
      unseen_reads += data.readers(result).size();
    });
  };
  follow_results(code[0], true);
  for (const Instruction& instruction : code.subspan(1)) {
    if (instruction.is_twin) continue;
    if (!address_is_kept || unseen_reads == 0 || instruction.cost == Cost::kFence ||
        instruction.access.kind == Access::kAtomic)
      break;
    std::vector<Operand> used;
    instruction.for_each_read([&](const Operand& source) {
      if (std::ranges::count(derived, source.offset) != 0) used.push_back(source);
    });
    unseen_reads -= used.size();
    if (unseen_reads == 0 && used.size() == 1) {
      if (const auto condition = condition_for(instruction, used[0]))
        return std::pair(&instruction, *condition);
    }
    if (!used.empty() && (instruction.flow == Flow::kMemory || !instruction.out[0])) break;
    follow_results(instruction, !used.empty());
  }
  return {};
}

}  // namespace

void mark_loads_that_expect_others(Program& program, const ControlFlow& control,
                                   const DataFlow& data) {
  DataFlow::Instructions atomics = data.accesses();
  std::erase_if(atomics,
                [](const Instruction* one) { return one->access.kind != Access::kAtomic; });
  for (const Instruction* load : data.accesses()) {
    Access& access = program.code[load - program.code.data()].access;
    if (access.kind != Access::kLoad) continue;
    const auto is_decided = [&](const Instruction* atomic) {
      return reach_one_place(program, data, *load, *atomic) &&
             decides(control, data.users_of(*load), *atomic);
    };
    const auto branches = [](const Instruction* user) { return user->control == Control::kBranch; };
    if (std::ranges::any_of(atomics, is_decided)) {
      access.strong = true;
    } else if (access.is_volatile && access.space == Space::kShared && !load->in_library &&
               std::ranges::none_of(data.users_of(*load), branches)) {
      access.strong = access.observes = false;
    }
  }
}

std::multimap<std::uint32_t, Instruction> find_speculative_loads(Program& program,
                                                                 const Function& function,
                                                                 const DataFlow& data) {
  constexpr std::size_t kLookAhead = 256;
  std::multimap<std::uint32_t, Instruction> racing_loads;
  for (const Segment& segment : program.segments_of(function)) {
    for (std::uint32_t at = segment.first; at < segment.end; ++at) {
      Instruction& load = program.code[at];
      const Access& access = load.access;
      if (access.kind != Access::kLoad || access.strong || access.is_volatile || load.guard ||
          load.out[1])
        continue;
      // The compiler lifts only loads that cannot fault: those of variables that it knows.
      if (access.space != Space::kShared &&
          (access.space != Space::kGlobal || load.in[0].is_register()))
        continue;
      const auto select =
          find_select({&load, std::min<std::size_t>(kLookAhead, segment.end - at)}, data);
      if (!select) continue;
      Instruction& racing = racing_loads.emplace(select->first - program.code.data(), load)->second;
      racing.guard = select->second.predicate;
      racing.guard_negated = select->second.negated;
      racing.cost = Cost::kNone;
      racing.access.counted = false;
      load.access.can_race = false;
    }
  }
  return racing_loads;
}

}  // namespace warplab::emulator
