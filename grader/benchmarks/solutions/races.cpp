// Each solution against its library peers, as cases for the harness. The job's first module is the
// solution. Every call of either gets new inputs, and has its result checked.
#include "01_vector_add/vector_add.cuh"
#include "checks/02_device_symbols/trials.hpp"
#include "checks/03_deep_copy/trials.hpp"
#include "checks/04_coalescing/trials.hpp"
#include "checks/05_reduction/trials.hpp"
#include "checks/vector_sum.hpp"
#include "harness/measuring.hpp"

namespace warplab::races {
namespace {

struct Workload {
  std::size_t n;
  std::size_t shift = 0;
};

constexpr std::array<Workload, 11> kVectors{{{1 << 12},
                                             {kUsualSize},
                                             {1 << 18},
                                             {1 << 20},
                                             {3'000'017},
                                             {3'000'017, 1},
                                             {1 << 24},
                                             {1 << 26},
                                             {100'000'007},
                                             {100'000'007, 3},
                                             {1 << 28}}};

// Adds a Timing for each peer, whose time stands in the baseline's place.
void race_peers(Device& device, Trial trial) {
  // cuBLAS carries a runtime of its own, whose launches the worker cannot count.
  trial.verify = [verify = trial.verify](Activity activity) {
    ++activity.usage.launches;
    verify(activity);
  };
  std::vector<Contender> contenders;
  Step step = trial.submission;
  for (std::size_t module = 0; module < device.session().job().modules.size(); ++module) {
    step.module = module;
    contenders.push_back({{step}, true});
  }
  const std::size_t modules = contenders.size();
  const Limit limit = trial.limit();
  contenders.push_back({limit.parts.front()});
  race(device, trial, contenders, 0.3);
  for (std::size_t peer = 1; peer < modules; ++peer) {
    device.verdict().timings.push_back({.name = "peer",
                                        .description = trial.description,
                                        .limit_name = limit.name,
                                        .seconds = contenders[0].seconds.median(),
                                        .baseline_seconds = contenders[peer].seconds.median(),
                                        .limit_seconds = contenders.back().seconds.median()});
  }
}

CHECK_CASE(grid_stride, beside_its_peer) {
  const auto add = [](const Addends& v) { return STUDENT(vector_add)(v.a, v.b, v.sum, v.n); };
  for (const auto [n, shift] : kVectors) {
    race_peers(device, set_up_trial(device, n, vector_sum_trial(add, {}, {shift})));
  }
}

CHECK_CASE(polynomial, beside_its_peer) {
  for (const std::size_t n : {1 << 16, 3'000'017, 1 << 26, 1 << 28}) {
    race_peers(device, set_up_trial(device, n, polynomial_trial));
  }
  time_trial(device, "baseline", kTimedSize, polynomial_trial);
}

CHECK_CASE(arena, beside_its_baseline) {
  for (const std::size_t count : {10, 200, 2'000})
    time_trial(device, "baseline", count, arena_trial);
  // The baseline would take seconds a call here.
  for (const std::size_t count : {20'000, 100'000}) {
    const Trial trial = set_up_trial(device, count, arena_trial);
    const Limit limit = trial.limit();
    std::vector<Contender> contenders{{{trial.submission}, true}, {limit.parts.front()}};
    race(device, trial, contenders, 0);
    device.verdict().timings.push_back({.name = "limit",
                                        .description = trial.description,
                                        .limit_name = limit.name,
                                        .seconds = contenders[0].seconds.median(),
                                        .limit_seconds = contenders[1].seconds.median()});
  }
}

CHECK_CASE(transpose, beside_its_peer) {
  const std::vector<std::array<std::size_t, 3>> shapes{
      {64, 64},       {512, 512},     {1000, 1037},    {4097, 4099},  {4096, 4096, 1},
      {3, 4'000'037}, {4'000'037, 3}, {24, 1 << 20},   {1 << 20, 24}, {100, 500'009},
      {8192, 8192},   {10'007, 9973}, {16'384, 16'384}};
  for (const auto& [rows, cols, shift] : shapes) {
    device.begin("");
    race_peers(device, transpose_trial(device, rows, cols, {shift}));
  }
}

CHECK_CASE(fast_sum, beside_its_peer) {
  for (const auto [n, shift] : kVectors) {
    device.begin("");
    race_peers(device, sum_trial(device, n, {shift}));
  }
}

}  // namespace
}  // namespace warplab::races
