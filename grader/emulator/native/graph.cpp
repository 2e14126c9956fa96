#include "emulator/native/graph.hpp"

#include <algorithm>

namespace warplab::emulator::native {
namespace {

thread_local Graph* current_graph = nullptr;

}  // namespace

Graph::Graph() { current_graph = this; }
Graph::~Graph() { current_graph = nullptr; }
Graph& Graph::current() { return *current_graph; }

Value Graph::add(Node node) {
  const auto is_all = [&](Value value, std::uint32_t word) {
    const Words* words = words_of(value);
    return words != nullptr && std::ranges::count(*words, word) == kWords;
  };
  const auto [a, b, c] = node.in;
  if (node.op == Op::kAnd && is_all(b, ~0U)) return a;
  if (node.op == Op::kChoose && is_all(c, 0)) return a;
  if (node.op == Op::kChoose && is_all(c, ~0U)) return b;
  if ((node.op == Op::kAdd || node.op == Op::kSubtract || node.op == Op::kXor) && is_all(b, 0))
    return a;
  node.index = nodes.size();
  node.group = group;
  node.needs_source = node.base >= kFirstSource;
  for (const Value in : node.in) node.needs_source |= in != nullptr && in->needs_source;
  return &nodes.emplace_back(node);
}

Value Graph::constant(const Words& words) {
  Value& value = constant_nodes_[words];
  if (value == nullptr) {
    value = load(Op::kLoad, kConstants, static_cast<std::int32_t>(constants.size() * sizeof words));
    constants.push_back(words);
  }
  return value;
}

Value Graph::load(Op op, std::uint8_t base, std::int32_t offset, std::uint8_t width) {
  Value& value = loads_[{op, base, offset, width}];
  if (value == nullptr) value = add({op, width, {}, offset, base});
  return value;
}

Value Graph::register_at(std::int32_t offset) const {
  const auto found = loads_.find({Op::kLoad, kRegisters, offset, 4});
  return found != loads_.end() ? found->second : nullptr;
}

const Words* Graph::words_of(Value value) const {
  if (value == nullptr || !value->is_load() || value->base != kConstants) return nullptr;
  return &constants[value->immediate / sizeof(Words)];
}

}  // namespace warplab::emulator::native
