// The emulator, with all its checks, beside the same kernels compiled by PoCL, which checks
// nothing. Each figure is the median of three launches, taken in turns.
#include <cmath>
#include <stdexcept>

#include "benchmarks/heavy/workloads.hpp"
#include "benchmarks/row.hpp"
#include "harness/statistics.hpp"
#include "standalone/program.hpp"
#include "toolchain/installation.hpp"

namespace warplab {
namespace {

BenchmarkRow compare(const Program& program, Command pocl, const std::string& kernel) {
  constexpr double kTolerance = 1e-3;
  pocl.arguments.push_back(kernel);
  Samples ours;
  Samples theirs;
  for (int turn = 0; turn < 3; ++turn) {
    const Outcome peer = run_process(pocl);
    if (!peer.succeeded()) throw std::runtime_error("PoCL failed: " + peer.errors);
    const ProgramRun run = program.run({kernel}, true);
    if (!run.succeeded() || !run.trace.findings.empty() ||
        !(std::abs(std::stod(run.output) / std::stod(peer.output) - 1) < kTolerance)) {
      throw std::runtime_error("the emulator and PoCL disagree on " + kernel);
    }
    ours.values.push_back(run.trace.kernels.at(0).seconds);
    theirs.values.push_back(std::stod(peer.output.substr(peer.output.find(' '))));
  }
  return {"emulator, " + kernel, "PoCL", "s", ours.median(), theirs.median(), 1};
}

}  // namespace

BenchmarkRows heavy_rows() {
  const fs::path folder = installation().course_root / "grader/benchmarks/heavy";
  const fs::path pocl = installation().programs / "benchmarks/warplab-pocl";
  BenchmarkRow mean{"emulator, geometric mean", "PoCL", "s", 1, 1, 2};
  if (!fs::exists(pocl)) {
    mean.skipped = "the build found no OpenCL";
    return {mean};
  }
  const Program program({folder / "kernels.cu"}, Backend{});
  if (!program.is_built()) throw std::runtime_error(program.messages());
  BenchmarkRows rows;
  for (const Workload& work : kWorkloads) {
    rows.push_back(
        compare(program, {.arguments = {pocl}, .directory = folder}, std::string(work.kernel)));
    mean.ours *= std::pow(rows.back().ours, 1.0 / std::size(kWorkloads));
    mean.theirs *= std::pow(rows.back().theirs, 1.0 / std::size(kWorkloads));
  }
  rows.push_back(mean);
  return rows;
}

}  // namespace warplab
