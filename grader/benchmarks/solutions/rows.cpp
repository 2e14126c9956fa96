// The solutions beside Thrust, cuBLAS, CUB and the card's limits.
#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "benchmarks/row.hpp"
#include "grading/checking.hpp"
#include "grading/grader.hpp"
#include "grading/lab_checks.hpp"
#include "grading/modules.hpp"
#include "grading/sources.hpp"
#include "support/parallel.hpp"
#include "toolchain/installation.hpp"

namespace warplab {
namespace {

struct Match {
  std::string task;
  std::string peer;  // empty when there is no library for the job
  std::string peer_file;
  std::vector<std::string> peer_flags;
};

bool is_largest(const Timing& timing) {
  return timing.description.starts_with("n = 268,435,456") ||
         timing.description.starts_with("16,384 x");
}

double target_against_peer(const Match& match, const Timing& timing) {
  if (match.task == "matmul") return timing.description.contains("k = 2,048") ? 0.9 : 0;
  if (match.task == "histogram") {
    if (!timing.description.starts_with("268,435,456")) return 0;
    return timing.description.contains("skewed") ? 1.1 : 1.7;
  }
  std::string digits = timing.description;
  std::erase(digits, ',');
  if (match.task == "fast_sum" &&
      std::stoul(digits.substr(digits.find_first_of("0123456789"))) <= 1 << 20)
    return 1.4;
  return match.task == "polynomial" || is_largest(timing) ? 1 : 0.97;
}

double target_against_baseline(const Match& match, const Timing& timing) {
  if (match.task == "polynomial") return 3;
  if (match.task == "convolve") return timing.description.starts_with("8,192") ? 4 : 0;
  return timing.description == "2,000 factors" ? 300 : 0;
}

fs::path compiled(const Built& built) {
  if (built.output.empty()) throw std::runtime_error(built.messages);
  return built.output;
}

CheckRun prepare(const Match& match, const Course& course, const Backend& backend) {
  const Selection task = course.select(match.task).front();
  const Compiler compiler(backend, default_cache_folder());
  std::vector<fs::path> cases = check_sources(*task.lab);
  std::erase(cases, task.lab->checks() / "checks.cpp");
  cases.push_back(course.root / "grader/benchmarks/solutions/races" / (task.lab->name + ".cpp"));
  CheckRun run{.task = match.task,
               .cases = build_checks(*task.lab, cases, default_cache_folder()),
               .modules = {compiled(
                   build_module(compiler, task, task_sources(task, course.root / "solutions")))},
               .kernels = build_grader_kernels(compiler, *task.lab),
               .cards = {backend.cards.front()},
               .seed = random_seed(),
               .call_seconds = 60};
  if (match.peer.empty()) return run;
  // A library is compiled for the card's own architecture, so that it can use all its features.
  std::vector<std::string> flags = match.peer_flags;
  flags.push_back(fmt::format("-gencode=arch=compute_{0},code=sm_{0}", run.cards[0].architecture));
  std::vector<InputFile> sources =
      with_included_files(course.root / "grader/benchmarks/solutions/peers", match.peer_file);
  for (InputFile& source : sources) source.name.insert(0, task.lab->name + "/");
  run.modules.push_back(
      compiled(build_module(Compiler({}, default_cache_folder()), task, sources, flags)));
  return run;
}

void add_rows(const Match& match, const Verdict& verdict, BenchmarkRows& rows) {
  for (const Timing& timing : verdict.timings) {
    const std::string what = match.task + ", " + timing.description;
    const auto add = [&](const std::string& peer, double seconds, double target) {
      rows.push_back({what, peer, "s", timing.seconds, seconds, target});
    };
    if (timing.name == "peer") {
      add(match.peer, timing.baseline_seconds, target_against_peer(match, timing));
      if (is_largest(timing) && match.task != "polynomial") {
        add(timing.limit_name, timing.limit_seconds, 0.92);
      }
      continue;
    }
    if (timing.name == "baseline") {
      add("the baseline", timing.baseline_seconds, target_against_baseline(match, timing));
    }
    add(timing.limit_name, timing.limit_seconds, 0);
  }
  for (const Failure& failure : verdict.failures) {
    throw std::runtime_error(match.task + " or its peer is wrong: " + failure.message);
  }
}

}  // namespace

BenchmarkRows solution_rows(const Backend& backend) {
  if (!backend.is_gpu()) return {{.what = "solutions", .skipped = "they need a GPU"}};
  const std::vector<std::string> cublas{
      "-lcublas", "-Xlinker=-rpath=" + installation().cuda_library_folder.string()};
  const std::vector<Match> matches{{"grid_stride", "thrust::transform", "thrust_add.cu"},
                                   {"polynomial", "thrust::transform", "thrust_polynomial.cu"},
                                   {"arena"},
                                   {"transpose", "cublasSgeam", "cublas_transpose.cu", cublas},
                                   {"fast_sum", "cub::DeviceReduce", "cub_sum.cu"},
                                   {"matmul", "cublasSgemm", "cublas_matmul.cu", cublas},
                                   {"convolve"},
                                   {"histogram", "cub::DeviceHistogram", "cub_histogram.cu"}};
  const Course course = load_course(installation().course_root);
  std::vector<CheckRun> runs(matches.size());
  for_each_in_parallel(matches.size(), usable_cores(),
                       [&](std::size_t i) { runs[i] = prepare(matches[i], course, backend); });
  BenchmarkRows rows;
  for (std::size_t i = 0; i < matches.size(); ++i) {
    fmt::print(stderr, "Timing {}\n", matches[i].task);
    add_rows(matches[i], run_checks(runs[i]), rows);
  }
  return rows;
}

}  // namespace warplab
