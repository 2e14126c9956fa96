#include "emulator/execution/native_run.hpp"

#include "emulator/execution/core.hpp"

namespace warplab::emulator {

std::size_t NativeRun::add(std::span<const Instruction> code) {
  constexpr std::size_t kLongestRun = 1024;
  std::size_t taken = 0;
  for (; taken < code.size() && length_ < kLongestRun && tracer_->add(code[taken]);
       ++taken, ++length_) {
    if (code[taken].access.kind == Access::kLoad) last_load_ = &code[taken];
  }
  return taken;
}

StepHandler NativeRun::compile(std::span<const Instruction> later, native::Exits exits) {
  const std::unique_ptr tracer = std::move(tracer_);
  const native::Graph& graph = tracer->finish(later);
  if (std::ranges::all_of(graph.sources,
                          [](const auto& source) { return source.lowest <= source.highest; }))
    code_ = machine_code_of(graph, exits);
  return reinterpret_cast<StepHandler>(const_cast<void*>(code_.get()));
}

void NativeRun::admit_loads(const Core& core) {
  for (auto& [tallies, routes] : loads_) {
    const std::uint64_t first = tallies.last_first;
    std::uint64_t& tally = tallies.by_phase[first % Shortcut::kPeriod];
    if (tally != 0) continue;
    tally = std::ranges::all_of(routes,
                                [&](const Route& route) {
                                  const Access& access = route.instruction->access;
                                  const Shortcut& now = core.shortcuts[access.site];
                                  return (first - route.lowest) % access.width == 0 &&
                                         now.loads[Shortcut::phase_of(first, access.width)] != 0 &&
                                         route.is_like(now);
                                })
                ? 1
                : 0;
  }
}

bool NativeRun::renew_quiet(Warp& warp) {
  // Only a helper's blocks all have the same regions.
  if (!warp.core->is_helper) return false;
  for (const auto& [tallies, routes] : loads_) {
    if (tallies.by_phase[tallies.last_first % Shortcut::kPeriod] == 0) return false;
    const Region& region = *routes[0].region;
    if (!region.is_quiet) return warp.core->program->make_quiet(warp, region);
  }
  return false;
}

void NativeRun::close(Core& core) {
  for (auto& [tallies, routes] : loads_) {
    for (std::size_t phase = 0; phase < Shortcut::kPeriod; ++phase) {
      const std::uint64_t tally = std::exchange(tallies.by_phase[phase], 0);
      if (tally <= 1) continue;
      for (const Route& route : routes)
        route.tell_loads(core, route.lowest + (phase - route.lowest) % Shortcut::kPeriod,
                         tally - 1);
    }
  }
}

}  // namespace warplab::emulator
