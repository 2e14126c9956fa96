#include "emulator/launch/estimator.hpp"

#include <algorithm>
#include <ranges>

namespace warplab::emulator {
namespace {

using estimate::Outline;

constexpr std::uint64_t kAlwaysRecorded = 40;
constexpr std::size_t kMostShapes = 4096;

bool is_request(const Access& access) {
  return access.kind != Access::kNone && access.counted && access.space != Space::kParameter;
}

Outline::Role role_of(const Instruction& instruction) {
  if (instruction.control == Control::kCall || instruction.reads_clock) return Outline::kCall;
  if (instruction.control != Control::kNone && instruction.control < Control::kBarrier)
    return Outline::kBranch;
  if (is_request(instruction.access)) return Outline::kLasting;
  switch (instruction.cost) {
    case Cost::kNone:
    case Cost::kSlow:
      return Outline::kExpanded;
    case Cost::kPlain:
      return instruction.out[0].bytes == 4 && instruction.in[0].bytes == 4 ? Outline::kPlain
                                                                           : Outline::kExpanded;
    default:
      return Outline::kLasting;
  }
}

// The assembler unrolls only loops with no loop or call in them. Those with a barrier are taken a
// round at a time too, so that what a warp does stays between the right barriers.
void mark_loops(const Program& program, Outline& outline) {
  std::vector<bool>& starts = outline.starts_round = outline.repeats =
      std::vector<bool>(program.segments.size());
  std::vector<std::uint32_t> ranks(program.segments.size());
  std::map<std::uint32_t, std::uint32_t> loop_ends;  // the rank, by the loop's first segment
  for (const Segment& segment : program.segments) {
    std::vector<Edge> edges = segment.targets;
    if (program.falls_through(segment)) edges.push_back(segment.next);
    for (const Edge& edge : edges)
      (edge.backward ? loop_ends[edge.segment] : ranks[edge.segment]) = edge.rank;
    if (segment.control == Control::kCall) starts[segment.next.segment] = true;
  }
  for (const Function& function : program.functions) {
    starts[function.first_segment] = true;
    for (const auto [head, end] :
         std::ranges::subrange(loop_ends.lower_bound(function.first_segment),
                               loop_ends.lower_bound(function.end_segment))) {
      for (std::uint32_t other = function.first_segment; other < function.end_segment; ++other) {
        if (ranks[other] < ranks[head] || ranks[other] > end) continue;
        outline.repeats[other] = true;
        const Control control = program.segments[other].control;
        if (control == Control::kBarrier || control == Control::kCall ||
            (other != head && loop_ends.contains(other)))
          starts[head] = true;
      }
    }
  }
}

}  // namespace

const estimate::MachineCode& Estimator::machine_code(const Kernel& kernel) {
  if (!machine_code_.contains(kernel.id)) {
    machine_code_[kernel.id] =
        assembler_.assemble({kernel.ptx, kernel.mangled_name,
                             std::max(estimate::emulated_card().architecture, kernel.ptx_target),
                             kernel.is_relocatable});
  }
  return machine_code_[kernel.id];
}

const Estimator::Prepared& Estimator::prepare(const Kernel& kernel, const Program& program) {
  Prepared& prepared = prepared_[kernel.id];
  if (prepared.machine_program) return prepared;
  // Functions from other modules have no machine code here.
  std::multimap<const char*, const Instruction*> by_text;
  for (const Instruction& instruction : program.code) {
    if (static_cast<std::size_t>(instruction.text - kernel.ptx.data()) < kernel.ptx.size())
      by_text.emplace(instruction.text, &instruction);
  }
  Outline outline{.lines = program.lines};
  mark_loops(program, outline);
  prepared.statement_of_site.assign(program.sites.size(), UINT32_MAX);
  const char* counted_to = kernel.ptx.data();
  std::uint32_t line = 1;
  for (const auto [text, instruction] : by_text) {
    line += std::count(std::exchange(counted_to, text), text, '\n');
    const Outline::Role role = role_of(*instruction);
    if (outline.statements.empty() || outline.statements.back().ptx_line != line)
      outline.statements.push_back(
          {line, program.segment_of(*instruction), instruction->line, role});
    Outline::Statement& statement = outline.statements.back();
    if (statement.role > Outline::kCall &&
        (role != Outline::kExpanded || instruction->cost != Cost::kNone))
      statement.role = role;
    prepared.reads_clock |= instruction->reads_clock;
    if (!is_request(instruction->access)) continue;
    const Access& access = instruction->access;
    ++statement.requests;
    statement.is_atomic = access.kind == Access::kAtomic;
    statement.may_be_constant = access.space == Space::kConstant;
    statement.may_be_local = access.space == Space::kLocal || access.space == Space::kGeneric;
    prepared.statement_of_site[instruction->access.site] = outline.statements.size() - 1;
  }
  prepared.machine_program.emplace(machine_code(kernel), std::move(outline));
  return prepared;
}

LaunchResult Estimator::run_and_estimate(const Kernel& kernel, const Program& program,
                                         const Launch& launch,
                                         const std::function<LaunchResult(const Recording*)>& run) {
  const estimate::Card& card = estimate::emulated_card();
  const Prepared& prepared = prepare(kernel, program);
  const estimate::MachineProgram& machine_program = prepared.machine_program.value();
  const Recording recording{
      machine_program,
      prepared.statement_of_site,
      cache_,
      {volume(launch.block), kernel.static_shared_bytes + launch.dynamic_shared_bytes,
       machine_program.registers()},
      prepared.reads_clock};
  if (last_.size() > kMostShapes) last_.clear();
  Last& last = last_[{kernel.id, launch.grid, launch.block, launch.dynamic_shared_bytes}];
  const bool records =
      last.must_record || ++last.launches < kAlwaysRecorded || prepared.reads_clock;
  LaunchResult result = run(records ? &recording : nullptr);
  if (result.fault != Fault::kNone) return result;

  last.must_record = !records && result.run.counts != last.counts;
  if (records) {
    const estimate::LaunchSample sample{volume(launch.grid), recording.needs,
                                        std::move(result.samples), std::move(result.spans),
                                        result.longest_clock};
    last.time = estimate::time_kernel(card, machine_program, sample, result.work, cache_,
                                      warm_.insert(kernel.id).second);
    last.counts = result.run.counts;
    last.work = result.work;
  }
  result.time = last.time;
  const double growth = result.work / last.work;
  result.time.seconds *= growth;
  for (TimeShare& share : result.time.shares) share.seconds *= growth;
  result.run.registers = machine_program.registers();
  return result;
}

void Estimator::cool() {
  cache_.empty();
  warm_.clear();
  last_.clear();
}

}  // namespace warplab::emulator
