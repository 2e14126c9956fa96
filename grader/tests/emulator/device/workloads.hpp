// Runs the kernels of kernels/workloads.cu on a buffer of zeros.
#pragma once

#include <cstdlib>

#include "loaded_kernels.hpp"
#include "trace/stream.hpp"

namespace warplab::emulator {

struct Outcome {
  LaunchResult result;
  std::vector<float> data;
};

inline constexpr std::uint32_t kBlocks = 2048;
inline constexpr std::uint32_t kThreads = 128;

inline Outcome run_workload(const std::string& name, int argument, const Launch& launch,
                            int cores = 1) {
  setenv("WARPLAB_EMULATOR_THREADS", std::to_string(cores).c_str(), 1);
  LoadedKernels kernels("workloads");
  unsetenv("WARPLAB_EMULATOR_THREADS");
  constexpr std::size_t kFloats = kBlocks * kThreads;
  const std::pair<Address, std::int64_t> parameters{kernels.zeros(kFloats * sizeof(float)),
                                                    argument};
  kernels.device.memory().name_buffer(parameters.first, kFloats, "data", {"float", sizeof(float)});
  Outcome outcome{kernels.run(name, launch, parameters),
                  kernels.download<float>(parameters.first, kFloats)};
  outcome.result.run.seconds = 0;
  return outcome;
}

inline Launch whole_grid() { return {.grid{kBlocks, 1, 1}, .block{kThreads, 1, 1}}; }

inline std::string all_that_is_reported(const LaunchResult& result) {
  std::string events = encode_event(result.run);
  for (const Finding& finding : result.findings) events += encode_event(finding);
  return events;
}

}  // namespace warplab::emulator
