#include <algorithm>
#include <array>

#include "emulator/ptx/rewrites.hpp"

namespace warplab::emulator::ptx {
namespace {

constexpr std::size_t kLookAhead = 256;

bool is_any(const Statement& statement, std::initializer_list<std::string_view> prefixes) {
  return std::any_of(prefixes.begin(), prefixes.end(),
                     [&](std::string_view prefix) { return statement.opcode.starts_with(prefix); });
}

bool writes_first_operand(const Statement& statement) {
  if (is_any(statement, {"bar.red", "barrier.red"})) return true;
  return !is_any(statement, {"st.", "red.", "bar", "brx", "call", "nanosleep", "cp.", "prefetch"});
}

template <class Visit>
void for_each_register(const Value& value, Visit visit) {
  if (value.kind == Value::kRegister) visit(value.index);
  for (const Value& item : value.items) for_each_register(item, visit);
}

template <class Visit>
void for_each_read(const Statement& statement, Visit visit) {
  if (statement.guard) for_each_register(*statement.guard, visit);
  for (std::size_t i = writes_first_operand(statement) ? 1 : 0; i < statement.operands.size();
       ++i) {
    for_each_register(statement.operands[i], visit);
  }
}

template <class Visit>
void for_each_write(const Statement& statement, Visit visit) {
  if (!statement.operands.empty() && writes_first_operand(statement)) {
    for_each_register(statement.operands[0], visit);
  }
}

// For each register, the statement that writes it if only one does.
std::vector<Statement*> only_writers(Body& body) {
  std::vector<Statement*> writers(body.register_bytes.size());
  std::vector<bool> written(writers.size());
  for (Statement& statement : body.statements) {
    for_each_write(statement, [&](std::uint32_t index) {
      writers[index] = written[index] ? nullptr : &statement;
      written[index] = true;
    });
  }
  return writers;
}

// Whether `later` is in the same straight line of code as `product`, with its factors unchanged.
bool factors_last(const Statement* product, const Statement* later) {
  if (later <= product || later > product + kLookAhead) return false;
  bool intact = true;
  for (const Statement* between = product; between != later; ++between) {
    intact = intact && !between[1].is_target && !is_any(*between, {"bra"});
    for_each_write(*between, [&](std::uint32_t written) {
      for_each_read(*product, [&](std::uint32_t factor) { intact = intact && factor != written; });
    });
  }
  return intact;
}

}  // namespace

std::vector<std::uint32_t> count_reads(const Body& body) {
  std::vector<std::uint32_t> reads(body.register_bytes.size());
  for (const Statement& statement : body.statements) {
    for_each_read(statement, [&](std::uint32_t index) { ++reads[index]; });
  }
  return reads;
}

void fuse_multiplies(Body& body) {
  static constexpr std::array<std::string_view, 4> kFamilies[] = {
      {"mul.f32", "add.f32", "sub.f32", "fma.rn.f32"},
      {"mul.f64", "add.f64", "sub.f64", "fma.rn.f64"},
      {"mul.ftz.f32", "add.ftz.f32", "sub.ftz.f32", "fma.rn.ftz.f32"},
      {"mul.f16", "add.f16", "sub.f16", "fma.rn.f16"},
      {"mul.f16x2", "add.f16x2", "sub.f16x2", "fma.rn.f16x2"},
  };
  struct Fusion {
    Statement* sum;
    std::size_t side;
    Statement* product;
    bool negates_product;
    bool subtracts;
    std::string_view opcode;
  };
  const std::vector<std::uint32_t> reads = count_reads(body);
  const std::vector<Statement*> writers = only_writers(body);
  const auto writer_of = [&](const Value& value) {
    Statement* writer = value.kind == Value::kRegister ? writers[value.index] : nullptr;
    return writer != nullptr && !writer->guard ? writer : nullptr;
  };
  std::vector<Fusion> fusions;
  std::vector<std::uint32_t> fusible_reads(reads.size());
  for (Statement& sum : body.statements) {
    for (const auto& [multiply, add, subtract, fused] : kFamilies) {
      if ((sum.opcode != add && sum.opcode != subtract) || sum.operands.size() != 3) continue;
      for (const std::size_t side : {1, 2}) {
        Statement* product = writer_of(sum.operands[side]);
        const bool negated = product != nullptr && is_any(*product, {"neg."}) &&
                             product->operands.size() == 2 && reads[sum.operands[side].index] == 1;
        if (negated) product = writer_of(product->operands[1]);
        if (product == nullptr || product->opcode != multiply || product->operands.size() != 3 ||
            product->operands[0].kind != Value::kRegister || !factors_last(product, &sum)) {
          continue;
        }
        const bool subtracts = sum.opcode == subtract;
        fusions.push_back(
            {&sum, side, product, negated != (subtracts && side == 2), subtracts, fused});
        ++fusible_reads[product->operands[0].index];
      }
    }
  }
  // As the assembler does: only a product that nothing but sums reads, and a sum's left one first.
  for (const auto& [sum, side, product, negates_product, subtracts, opcode] : fusions) {
    const std::uint32_t result = product->operands[0].index;
    if (sum->opcode == opcode || fusible_reads[result] != reads[result]) continue;
    const bool is_only_use = reads[result] == 1 && sum->operands[side].index == result;
    sum->operands = {sum->operands[0], product->operands[1], product->operands[2],
                     sum->operands[3 - side]};
    sum->operands[1].negated = negates_product;
    sum->operands[3].negated = subtracts && side == 1;
    sum->opcode = opcode;
    if (!is_only_use) continue;
    product->opcode = "nop";
    product->operands.clear();
  }
}

}  // namespace warplab::emulator::ptx
