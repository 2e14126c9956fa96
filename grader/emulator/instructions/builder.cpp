#include "emulator/instructions/builder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "emulator/instructions/decoder.hpp"
#include "emulator/instructions/twins.hpp"
#include "emulator/memory/wording.hpp"
#include "emulator/program/passes.hpp"
#include "emulator/ptx/parser.hpp"
#include "emulator/ptx/rewrites.hpp"

namespace warplab::emulator {
namespace {

constexpr std::size_t kLargestSpace = std::size_t{1} << (kSlotBits - 2);
constexpr std::size_t kSharedSlots = std::size_t{1} << (32 - kSlotBits);
constexpr std::uint32_t kAccessWork = 8;
constexpr std::string_view kReservedName = "reserved";

Placed place(const ptx::Variable& variable, std::uint32_t& used_bytes) {
  const std::string name = variable_name(std::string(variable.name));
  const std::size_t offset = round_up(used_bytes, variable.alignment);
  if (offset + variable.size > kLargestSpace) {
    throw std::runtime_error(fmt::format("The variable `{}` is larger than a card allows", name));
  }
  used_bytes = static_cast<std::uint32_t>(offset + variable.size);
  return {name, static_cast<std::uint32_t>(offset), static_cast<std::uint32_t>(variable.size)};
}

}  // namespace

void ProgramBuilder::build(const Definition& kernel) {
  function_index(kernel);
  while (program_.functions.size() < functions_.size()) {
    const Definition& next = *functions_[program_.functions.size()];
    program_.functions.push_back(FunctionBuilder(*this, next).build());
  }
  for (std::uint32_t i = 0; i < program_.code.size(); ++i) {
    if (program_.code[i].access.kind == Access::kNone) continue;
    program_.code[i].access.site = program_.sites.size();
    program_.sites.push_back(i);
  }
}

Operand ProgramBuilder::constant(std::uint64_t bits, unsigned bytes) {
  std::vector<Row>& rows = program_.constants;
  const std::uint8_t lane_bytes = bytes > 4 ? 8 : 4;
  const auto [entry, is_new] =
      constants_.try_emplace({bits, lane_bytes}, rows.size() * sizeof(Row));
  if (is_new) {
    Row row{};
    for (unsigned i = 0; i < kLanes; ++i)
      row.lanes[i] = bytes > 4 && i % 2 == 1 ? bits >> 32 : bits;
    rows.insert(rows.end(), lane_bytes / 4, row);
  }
  return {entry->second, Operand::kConstants, lane_bytes};
}

std::uint32_t ProgramBuilder::line_index(const ptx::Origin& origin) {
  if (origin.file == nullptr || origin.line == 0) return 0;
  const auto [entry, is_new] =
      lines_.try_emplace({origin.file->path, origin.line}, program_.lines.size());
  if (is_new) program_.lines.push_back(entry->first);
  return entry->second;
}

Address ProgramBuilder::shared_address(const ptx::Variable& variable) {
  if (variable.linkage == ptx::Linkage::kExtern) {
    program_.shared[0].name = variable_name(std::string(variable.name));
    return slot_start(0);
  }
  const auto [entry, is_new] =
      shared_slots_.try_emplace(variable.name.data(), program_.shared.size());
  if (entry->second >= kSharedSlots) throw Refusal{"more than 1,023 shared variables"};
  if (is_new) {
    // Bytes and records must be as aligned as the slot's addresses are, whatever the variable asks.
    program_.shared.push_back(place(variable, program_.shared[0].offset));
    program_.shared[0].offset = round_up(program_.shared[0].offset, kWidestAccess);
    if (variable.name.data() != kReservedName.data()) place(variable, program_.static_shared_bytes);
  }
  return slot_start(entry->second);
}

Address ProgramBuilder::reserved_shared_address() {
  const ptx::Variable reserved{.name = kReservedName, .size = 1024, .alignment = 16};
  const Address address = shared_address(reserved);
  program_.reserved_slot = slot_of(address);
  return address;
}

std::uint32_t ProgramBuilder::function_index(const Definition& function) {
  const auto [entry, is_new] =
      program_.function_at.try_emplace(function.address, functions_.size());
  if (is_new) functions_.push_back(&function);
  return entry->second;
}

void ProgramBuilder::add_every_function() {
  for (const Definition& definition : modules_.definitions()) {
    if (definition.function != nullptr && !definition.function->is_kernel)
      function_index(definition);
  }
}

FunctionBuilder::FunctionBuilder(ProgramBuilder& owner, const Definition& definition)
    : owner_(owner),
      program_(owner.program()),
      definition_(definition),
      body_(ptx::parse_body(*definition.module, *definition.function)) {}

Function FunctionBuilder::build() {
  ptx::separate_local_variables(body_);
  ptx::restore_unset_operands(body_);
  ptx::fuse_multiplies(body_);
  place_variables();
  reads_ = ptx::count_reads(body_);
  std::vector<std::uint32_t> statement_starts;
  Twins twins(*this, function_.gaps);
  for (const ptx::Statement& statement : body_.statements) {
    statement_starts.push_back(program_.code.size());
    if (program_.has_twins) {
      twins.follow(statement, [&] { decode(statement); });
    } else {
      decode(statement);
    }
  }
  cut_segments(statement_starts);
  analyse();
  rank_segments(program_, function_);
  if (is_users() && !program_.has_twins)
    skip_moves(program_, function_, body_.register_bytes.size());
  if (!program_.has_twins) find_loop_tests(program_, function_, body_.register_bytes.size());
  assign_registers(program_, function_, body_.register_bytes.size());
  return std::move(function_);
}

const Definition* FunctionBuilder::find(std::string_view name) const {
  return owner_.modules().find(*definition_.module, name);
}

bool FunctionBuilder::is_read(const ptx::Value& value) const {
  return value.kind == ptx::Value::kRegister && reads_[value.index] != 0;
}

Operand FunctionBuilder::new_register(unsigned bytes) {
  const std::uint8_t lane_bytes = bytes > 4 ? 8 : 4;
  body_.register_bytes.push_back(lane_bytes);
  return {static_cast<std::uint32_t>(body_.register_bytes.size() - 1), Operand::kRegisters,
          lane_bytes};
}

bool FunctionBuilder::is_kernel_parameter(std::uint32_t variable) const {
  return definition_.function->is_kernel && variable < definition_.function->parameters.size();
}

std::uint32_t FunctionBuilder::local_slot(std::uint32_t variable) {
  const auto [entry, is_new] = local_slots_.try_emplace(variable, function_.locals.size());
  if (is_new) function_.locals.push_back(places_[variable]);
  return entry->second;
}

void FunctionBuilder::place_variables() {
  const ptx::Function& source = *definition_.function;
  for (std::uint32_t i = 0; i < body_.variables.size(); ++i) {
    const ptx::Variable& variable = body_.variables[i];
    Placed& placed = places_.emplace_back();
    if (is_kernel_parameter(i)) {
      placed = program_.kernel_parameters.emplace_back(place(variable, program_.parameter_bytes));
    } else if (variable.space == Space::kLocal || variable.space == Space::kParameter) {
      if (variable.space == Space::kLocal)
        function_.local_bytes = round_up(function_.local_bytes, kWidestAccess);
      placed = place(variable, function_.local_bytes);
      if (i < source.parameters.size() + source.results.size()) {
        (i < source.parameters.size() ? function_.parameters : function_.results).push_back(placed);
      }
    }
  }
  function_.local_bytes = round_up(function_.local_bytes, kWidestAccess);
}

void FunctionBuilder::decode(const ptx::Statement& statement) {
  const std::size_t start = program_.code.size();
  try {
    Decoder(*this, statement).decode();
  } catch (const Refusal& refusal) {
    program_.code.resize(start);
    Decoder(*this, statement).refuse(refusal.feature);
  }
}

bool FunctionBuilder::is_users() const {
  return std::ranges::any_of(body_.statements,
                             [](const auto& one) { return one.origin.file != nullptr; });
}

void FunctionBuilder::analyse() {
  const ControlFlow control(program_, function_);
  const DataFlow data(program_, function_, body_.register_bytes.size());
  mark_loads_that_expect_others(program_, control, data);
  // A library's own kernel is left alone: it computes with unset values, and drops the results.
  if (is_users()) find_registers_read_first(program_, function_, control, data, reads_.size());
  insert_loads(find_speculative_loads(program_, function_, data));
}

void FunctionBuilder::insert_loads(const std::multimap<std::uint32_t, Instruction>& loads) {
  if (loads.empty()) return;
  std::vector<Instruction>& code = program_.code;
  const std::uint32_t first = program_.segments[function_.first_segment].first;
  const std::vector<Instruction> before(code.begin() + first, code.end());
  code.resize(first);
  auto load = loads.begin();
  for (Segment& segment : program_.segments_of(function_)) {
    const Segment old = segment;
    segment.first = code.size();
    for (std::uint32_t at = old.first; at < old.past_control(); ++at) {
      for (; load != loads.end() && load->first == at; ++load) {
        code.emplace_back(load->second).out[0] = new_register(load->second.out[0].bytes);
      }
      code.push_back(before[at - first]);
    }
    segment.end = code.size() - (old.past_control() - old.end);
  }
}

void FunctionBuilder::cut_segments(const std::vector<std::uint32_t>& statement_starts) {
  const std::vector<Instruction>& code = program_.code;
  std::vector<std::uint32_t> starts{statement_starts.front()};
  for (std::size_t i = 0; i < statement_starts.size(); ++i) {
    if (body_.statements[i].is_target) starts.push_back(statement_starts[i]);
  }
  for (std::uint32_t i = starts.front(); i < code.size(); ++i) {
    if (code[i].control != Control::kNone || code[i].reads_clock) starts.push_back(i + 1);
  }
  std::sort(starts.begin(), starts.end());
  starts.erase(std::unique(starts.begin(), starts.end()), starts.end());

  function_.first_segment = program_.segments.size();
  const auto edge_to = [&](std::uint32_t instruction) {
    // Nothing runs past the final `ret`, so its own edge may lead anywhere.
    const auto start = std::lower_bound(starts.begin(), starts.end() - 2, instruction);
    return Edge{function_.first_segment + static_cast<std::uint32_t>(start - starts.begin())};
  };
  for (std::size_t i = 0; i + 1 < starts.size(); ++i) {
    const Instruction& last = code[starts[i + 1] - 1];
    Segment& segment = program_.segments.emplace_back();
    segment.first = starts[i];
    segment.control = last.control;
    segment.end = starts[i + 1] - (last.control != Control::kNone ? 1 : 0);
    segment.next = edge_to(starts[i + 1]);
    if (last.control == Control::kBranch) {
      segment.targets.push_back(edge_to(statement_starts[last.immediate]));
    } else if (last.control == Control::kJumpTable) {
      for (const ptx::Value& label : body_.jump_tables[last.immediate]) {
        segment.targets.push_back(edge_to(statement_starts[label.index]));
      }
    }
    for (const Instruction& instruction : program_.code_of(segment)) {
      const bool heavy = instruction.access.kind != Access::kNone ||
                         instruction.cost == Cost::kSlow || instruction.control > Control::kBranch;
      segment.work += heavy ? kAccessWork : 1;
    }
  }
  function_.end_segment = program_.segments.size();
}

}  // namespace warplab::emulator
