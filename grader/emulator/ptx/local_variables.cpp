#include <algorithm>
#include <map>

#include "emulator/ptx/rewrites.hpp"

namespace warplab::emulator::ptx {
namespace {

// %SPL holds the address of the one variable, and %SP the same as a generic address.
bool is_frame_address(const Value& value) {
  return value.kind == Value::kRegister && (value.name == "%SP" || value.name == "%SPL");
}

// Each array's address is made once in this way. Its elements' addresses are made from that.
bool starts_variable(const Statement& statement) {
  const std::vector<Value>& operands = statement.operands;
  return statement.opcode == "add.u64" && operands.size() == 3 && is_frame_address(operands[1]) &&
         operands[2].kind == Value::kInteger;
}

}  // namespace

void separate_local_variables(Body& body) {
  const Value* whole = nullptr;
  std::map<std::uint64_t, std::uint32_t> variable_at{{0, 0}};
  for (const Statement& statement : body.statements) {
    const std::vector<Value>& operands = statement.operands;
    if (starts_variable(statement)) {
      variable_at[operands[2].bits] = 0;
    } else if (std::ranges::none_of(operands, is_frame_address)) {
      continue;
    } else if (statement.opcode == "mov.u64" && operands.back().kind == Value::kVariable) {
      whole = &operands.back();
    } else if (statement.opcode != "cvta.local.u64") {
      return;  // an address of which it is unknown where it points
    }
  }
  if (whole == nullptr || variable_at.size() == 1) return;
  Variable part = body.variables[whole->index];
  std::uint64_t end = part.size;
  if (variable_at.rbegin()->first >= end) return;
  body.variables[whole->index].size = 0;
  for (auto entry = variable_at.rbegin(); entry != variable_at.rend(); ++entry) {
    part.size = end - entry->first;
    end = entry->first;
    entry->second = body.variables.size();
    body.variables.push_back(part);
  }
  for (Statement& statement : body.statements) {
    if (!starts_variable(statement)) continue;
    const Value variable{.kind = Value::kVariable,
                         .index = variable_at.at(statement.operands[2].bits)};
    statement.opcode = "mov.u64";
    statement.operands = {statement.operands[0], variable};
  }
}

}  // namespace warplab::emulator::ptx
