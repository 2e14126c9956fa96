// The emulator, with all its checks, beside Oclgrind with its own. Each figure is for the whole
// process: start-up and filling the inputs count on both sides, and nvcc on neither.
#include <fmt/core.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <optional>
#include <stdexcept>

#include "benchmarks/row.hpp"
#include "standalone/program.hpp"
#include "support/descriptor.hpp"
#include "toolchain/installation.hpp"

namespace warplab {
namespace {

constexpr int kComparedSide = 1 << 10;
constexpr int kComparedThreads = kComparedSide * kComparedSide;
constexpr int kScaledThreads = 1 << 24;

struct ProcessCost {
  double seconds = 0;
  double megabytes = 0;
};

// Run from a fork, whose record of its children's peak memory starts empty. Empty when the command
// cannot be started.
std::optional<ProcessCost> cost_of(const Command& command) {
  Pipe pipe;
  const pid_t child = fork();
  if (child < 0) throw_system_error("cannot fork");
  if (child == 0) {
    try {
      const auto start = std::chrono::steady_clock::now();
      const Outcome outcome = run_process(command);
      const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
      rusage usage{};
      getrusage(RUSAGE_CHILDREN, &usage);
      const bool clean = outcome.succeeded() && outcome.errors.empty();
      pipe.writer.write_all(clean ? fmt::format("{} {}", time.count(), usage.ru_maxrss / 1024.0)
                                  : "failed: " + outcome.errors.substr(0, 1000));
    } catch (const std::exception&) {
      _exit(1);
    }
    _exit(0);
  }
  pipe.writer.close();
  std::string answer;
  while (pipe.reader.read_some(answer)) continue;
  waitpid(child, nullptr, 0);
  if (answer.empty()) return {};
  if (answer.starts_with("failed")) throw std::runtime_error(command.arguments[0] + " " + answer);
  return ProcessCost{std::stod(answer), std::stod(answer.substr(answer.find(' ')))};
}

ProcessCost emulator_cost(const Program& program, const std::string& kernel, int threads) {
  const std::vector<std::string> arguments{kernel, std::to_string(threads)};
  const ProgramRun checked = program.run(arguments);
  if (!checked.succeeded() || !checked.trace.findings.empty() ||
      checked.trace.kernels.at(0).counts.global_load_requests < threads / 32U) {
    throw std::runtime_error("the emulator got " + kernel + " wrong");
  }
  std::vector<ProcessCost> costs(3);
  for (ProcessCost& cost : costs) {
    cost = cost_of(program.command(arguments)).value();
  }
  std::sort(costs.begin(), costs.end(), [](auto a, auto b) { return a.seconds < b.seconds; });
  return costs[1];
}

// The launch, in the format of oclgrind-kernel.
std::string simulation(const std::string& kernel) {
  const std::string in = fmt::format("<size={} float fill=1>\n", 4 * kComparedThreads);
  const std::string out = fmt::format("<size={} noinit>\n", 4 * kComparedThreads);
  const std::string start = fmt::format("kernels.cl\n{}\n", kernel);
  if (kernel == "transpose") {
    return fmt::format("{0}{1} {1} 1\n16 16 1\n{2}{3}<size=4 int> {1}\n", start, kComparedSide, in,
                       out);
  }
  const std::map<std::string, std::string> arguments{
      {"add", in + in + out},
      {"tree_sum", in + out},
      {"polynomial", in + out + "<size=256 float fill=1>\n<size=4 int> 64\n"},
      {"histogram", "<size=1024 uint fill=0>\n" + in}};
  return fmt::format("{}{} 1 1\n256 1 1\n{}", start, kComparedThreads, arguments.at(kernel));
}

std::optional<ProcessCost> oclgrind_cost(const fs::path& folder, const std::string& kernel) {
  const TemporaryFolder scratch;
  write_scratch_file(scratch.path() / "launch.sim", simulation(kernel));
  return cost_of({.arguments = {"oclgrind-kernel", "--data-races", "--uninitialized",
                                scratch.path() / "launch.sim"},
                  .directory = folder});
}

}  // namespace

BenchmarkRows emulator_rows() {
  const fs::path folder = installation().course_root / "grader/benchmarks/emulator";
  const Program program({folder / "kernels.cu"}, Backend{});
  if (!program.is_built()) throw std::runtime_error(program.messages());

  const std::vector<std::string> kernels{"add", "tree_sum", "transpose", "polynomial", "histogram"};
  BenchmarkRows times;
  BenchmarkRows others;
  BenchmarkRow mean{"emulator, geometric mean", "Oclgrind", "s", 1, 1, 200};
  for (const std::string& kernel : kernels) {
    const ProcessCost ours = emulator_cost(program, kernel, kComparedThreads);
    const std::optional<ProcessCost> peer = oclgrind_cost(folder, kernel);
    const ProcessCost theirs = peer.value_or(ProcessCost{});
    if (!peer) mean.skipped = "oclgrind-kernel is not installed";
    mean.ours *= std::pow(ours.seconds, 1.0 / kernels.size());
    mean.theirs *= std::pow(theirs.seconds, 1.0 / kernels.size());
    const std::string what = "emulator, " + kernel;
    times.push_back(
        {what + " of 2^20", "Oclgrind", "s", ours.seconds, theirs.seconds, 100, mean.skipped});
    others.push_back({what + " of 2^20, peak memory", "Oclgrind", "MB", ours.megabytes,
                      theirs.megabytes, 0, mean.skipped});
    others.push_back({what + " of 2^24", "16 runs of 2^20", "s",
                      emulator_cost(program, kernel, kScaledThreads).seconds,
                      ours.seconds * kScaledThreads / kComparedThreads, 0.9});
  }
  times.push_back(mean);
  times.insert(times.end(), others.begin(), others.end());
  return times;
}

}  // namespace warplab
