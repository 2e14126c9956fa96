// Passes over statements, which look at how values flow from one to the next.
#include <algorithm>
#include <tuple>

#include "emulator/program/passes.hpp"

namespace warplab::emulator {
namespace {

using ptx::Statement;
using ptx::Value;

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
std::vector<Statement*> only_writers(ptx::Body& body) {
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

// An address as a base and an offset, seen through copies; or only the array it lies in.
auto address_root(const Value* address, const std::vector<Statement*>& writers, bool any_index) {
  std::uint64_t offset = address->bits;
  for (int step = 0; step < 8 && address->kind == Value::kRegister; ++step) {
    const Statement* writer = writers[address->index];
    if (writer == nullptr || writer->operands.size() < 2) break;
    const std::vector<Value>& operands = writer->operands;
    if (is_any(*writer, {"add."}) && (any_index || operands.back().kind == Value::kInteger)) {
      offset += operands.back().bits;
    } else if (!is_any(*writer, {"mov.", "cvta."})) {
      break;
    }
    address = &operands[1];
    offset += address->bits;
  }
  return std::pair(address->name, any_index ? 0 : offset);
}

// Whether an atomic updates what `load` has read before the next barrier, going in `direction`.
// A loop that probes a table computes each address anew, so for a compare-and-swap any index will
// do.
bool atomic_is_near(std::span<const Statement> all, std::size_t load, int direction,
                    const std::vector<Statement*>& writers) {
  for (std::size_t i = load, steps = 0; i < all.size() && steps < kLookAhead;
       i += direction, ++steps) {
    const Statement& statement = all[i];
    if (is_any(statement, {"bar.sync", "barrier."})) break;
    if (!is_any(statement, {"atom.", "red."}) || statement.operands.size() < 2) continue;
    const bool swaps = statement.opcode.find(".cas") != std::string_view::npos;
    const Value& address = statement.operands[writes_first_operand(statement) ? 1 : 0];
    if ((swaps || direction > 0) && address_root(&address, writers, swaps) ==
                                        address_root(&all[load].operands[1], writers, swaps)) {
      return true;
    }
  }
  return false;
}

bool decides_branch(std::span<const Statement> rest) {
  std::vector<std::uint32_t> derived;
  const auto add = [&](std::uint32_t index) { derived.push_back(index); };
  for_each_write(rest[0], add);
  for (const Statement& statement : rest.subspan(1)) {
    bool depends = false;
    for_each_read(statement, [&](std::uint32_t index) {
      depends = depends || std::find(derived.begin(), derived.end(), index) != derived.end();
    });
    if (depends && is_any(statement, {"bra"})) return true;
    if (depends) for_each_write(statement, add);
  }
  return false;
}

// The predicate that must hold for `statement` to depend on the register `index`, if there is one.
std::optional<Value> condition_for(const Statement& statement, std::uint32_t index) {
  const bool selects = is_any(statement, {"selp."});
  if (!selects && !is_any(statement, {"and.pred", "or.pred"})) return {};
  if (statement.guard || statement.operands.size() != (selects ? 4U : 3U)) return {};
  for (const std::size_t side : {1, 2}) {
    const Value& value = statement.operands[side];
    Value condition = statement.operands[selects ? 3 : 3 - side];
    if (value.kind != Value::kRegister || value.index != index ||
        condition.kind != Value::kRegister)
      continue;
    if (selects ? side == 2 : is_any(statement, {"or."})) condition.negated = !condition.negated;
    return condition;
  }
  return {};
}

// Follows what is computed from a load, up to a statement through which all of it passes.
void recheck_at_select(std::span<Statement> rest, const std::vector<std::uint32_t>& reads) {
  Statement& load = rest[0];
  std::vector<std::uint32_t> derived;
  std::uint32_t unseen_reads = 0;
  bool address_intact = true;
  const auto note_write = [&](std::uint32_t index, bool is_derived) {
    for_each_read(load,
                  [&](std::uint32_t base) { address_intact = address_intact && base != index; });
    if (!is_derived) return;
    derived.push_back(index);
    unseen_reads += reads[index];
  };
  for_each_write(load, [&](std::uint32_t index) { note_write(index, true); });
  for (Statement& statement : rest.subspan(1)) {
    if (!address_intact || statement.is_target) return;
    if (is_any(statement, {"br", "bar", "call", "ret", "membar", "fence", "atom."})) return;
    std::vector<std::uint32_t> used;
    for_each_read(statement, [&](std::uint32_t index) {
      if (std::find(derived.begin(), derived.end(), index) != derived.end()) used.push_back(index);
    });
    unseen_reads -= used.size();
    std::optional<Value> condition;
    if (unseen_reads == 0 && used.size() == 1) condition = condition_for(statement, used[0]);
    if (condition) {
      statement.rechecks.push_back({.opcode = load.opcode,
                                    .guard = condition,
                                    .operands = {{.name = "_"}, load.operands[1]},
                                    .origin = load.origin,
                                    .intent = Statement::kRecheck});
      load.intent = Statement::kSpeculative;
      return;
    }
    if (!used.empty() &&
        is_any(statement, {"st.", "ld.", "red.", "shfl", "vote", "match", "redux"}))
      return;
    for_each_write(statement, [&](std::uint32_t index) { note_write(index, !used.empty()); });
  }
}

}  // namespace

void mark_speculative_loads(ptx::Body& body) {
  const std::vector<std::uint32_t> reads = count_reads(body);
  const std::span<Statement> all(body.statements);
  for (std::size_t i = 0; i < all.size(); ++i) {
    const Statement& load = all[i];
    if (load.guard || load.intent != Statement::kAsWritten || load.operands.size() != 2) continue;
    // The compiler lifts only loads that cannot fault: those of variables it knows.
    const bool of_variable =
        is_any(load, {"ld.shared."}) ||
        (is_any(load, {"ld.global."}) && load.operands[1].kind == Value::kSymbol);
    if (!of_variable || load.operands[0].kind != Value::kRegister) continue;
    recheck_at_select(all.subspan(i, std::min(kLookAhead, all.size() - i)), reads);
  }
}

std::vector<std::uint32_t> count_reads(const ptx::Body& body) {
  std::vector<std::uint32_t> reads(body.register_bytes.size());
  for (const Statement& statement : body.statements) {
    for_each_read(statement, [&](std::uint32_t index) { ++reads[index]; });
  }
  return reads;
}

void fuse_multiplies(ptx::Body& body) {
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

void mark_intended_races(ptx::Body& body) {
  const std::vector<Statement*> writers = only_writers(body);
  const std::span<Statement> all(body.statements);
  const bool has_atomics = std::any_of(all.begin(), all.end(), [](const Statement& statement) {
    return is_any(statement, {"atom.", "red."});
  });
  for (std::size_t i = 0; i < all.size(); ++i) {
    Statement& load = all[i];
    if (!is_any(load, {"ld."}) || load.operands.size() < 2) continue;
    const auto rest = all.subspan(i, std::min(kLookAhead, all.size() - i));
    if (has_atomics &&
        (atomic_is_near(all, i, 1, writers) || atomic_is_near(all, i, -1, writers))) {
      load.intent = Statement::kPeek;
    } else if (is_any(load, {"ld.volatile.shared"}) && !load.origin.in_library &&
               !decides_branch(rest)) {
      load.intent = Statement::kData;
    }
  }
}

}  // namespace warplab::emulator
