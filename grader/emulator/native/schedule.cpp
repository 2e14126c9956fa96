#include "emulator/native/schedule.hpp"

#include <algorithm>
#include <ranges>

namespace warplab::emulator::native {
namespace {

// By index.
std::vector<bool> needed_for(const Graph& graph, const std::vector<Value>& values) {
  std::vector<bool> needed(graph.nodes.size());
  for (const Value value : values) needed[value->index] = true;
  for (const Node& node : std::views::reverse(graph.nodes)) {
    for (const Value in : node.in) {
      if (in != nullptr && needed[node.index]) needed[in->index] = true;
    }
  }
  return needed;
}

}  // namespace

std::vector<Action> schedule(const Graph& graph) {
  std::vector<Value> tested;
  if (graph.zero != nullptr) tested.push_back(graph.zero);
  std::multimap<Value, Action> checks;
  for (std::size_t i = 0; i < graph.sources.size(); ++i) {
    const Value addresses = tested.emplace_back(graph.sources[i].addresses);
    checks.emplace(addresses,
                   Action{Action::kCheckSource, addresses, static_cast<std::int32_t>(i)});
  }
  std::vector<Value> kept;
  std::multimap<Value, Action> stores;
  for (const auto& [offset, value] : graph.results) {
    if (value == graph.register_at(offset)) continue;
    stores.emplace(kept.emplace_back(value), Action{Action::kStore, value, offset});
  }

  std::vector<Action> actions;
  const auto add = [&](Value value, bool computes, const std::multimap<Value, Action>& uses) {
    if (computes && !value->is_load()) actions.push_back({Action::kCompute, value});
    for (auto [use, end] = uses.equal_range(value); use != end; ++use)
      actions.push_back(use->second);
  };
  const std::vector<bool> is_early = needed_for(graph, tested);
  const std::vector<bool> is_needed = needed_for(graph, kept);
  for (const Node& node : graph.nodes) {
    if (is_early[node.index]) add(&node, true, checks);
  }
  if (graph.zero != nullptr) actions.push_back({Action::kRequireZero, graph.zero});
  actions.push_back({Action::kCommit});

  // Half a warp at a time: its values fit the processor's registers, and two groups hide each
  // other's waits.
  std::vector<Value> rest;
  for (const Node& node : graph.nodes) {
    if (is_needed[node.index]) rest.push_back(&node);
  }
  std::ranges::stable_sort(
      rest, {}, [&](Value value) { return is_early[value->index] ? 0 : value->group / 2 + 1; });
  for (const Value value : rest) add(value, !is_early[value->index], stores);
  return actions;
}

}  // namespace warplab::emulator::native
