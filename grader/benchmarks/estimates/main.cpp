// Checks the cost model against a card:
//   warplab-estimates record FOLDER   times each version that FOLDER has no times for
//   warplab-estimates fitting         estimated beside recorded times, with no GPU
//   warplab-estimates held-out        the same for the versions that the model is not fitted to
#include <fmt/core.h>

#include "benchmarks/estimates/agreement.hpp"
#include "benchmarks/estimates/versions.hpp"
#include "grading/checking.hpp"
#include "grading/modules.hpp"
#include "support/parallel.hpp"
#include "toolchain/installation.hpp"

namespace warplab {
namespace {

CheckRun speed_cases(const Version& version, const Backend& backend) {
  const Selection& task = version.selection;
  const Compiler compiler(backend, default_cache_folder());
  const InputFile source{fs::path(task.lab->name) / task.task->file_name(),
                         read_file(version.file)};
  const Built module = build_module(compiler, task, {source});
  if (module.output.empty()) throw std::runtime_error(version.name + ": " + module.messages);
  return {.task = task.task->name,
          .only = "speed*",
          .modules = {module.output},
          .kernels = build_grader_kernels(compiler, *task.lab),
          .cards = backend.cards,
          .seed = 1,
          .call_seconds = 60,
          .emulator_threads = 1};
}

std::vector<Timing> timings_of(const CheckRun& run) {
  const Verdict verdict = run_checks(installation().checks, run);
  if (!verdict.failures.empty()) throw std::runtime_error(verdict.failures.front().message);
  if (verdict.timings.empty()) throw std::runtime_error("it was not timed. " + verdict.review);
  return verdict.timings;
}

// Saves after each version and goes on after a failure: time on a card is often rationed.
int record(const Course& course, const fs::path& folder) {
  Backend backend = choose_backend("gpu");
  backend.cards.resize(1);
  std::vector<Version> versions = timed_versions(course);
  std::erase_if(versions, [&](const Version& version) {
    return load_recording(folder, version.held_out).timings.contains(version.name);
  });
  std::vector<CheckRun> runs(versions.size());
  for_each_in_parallel(runs.size(), usable_cores(),
                       [&](std::size_t i) { runs[i] = speed_cases(versions[i], backend); });
  int status = 0;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    const Version& version = versions[i];
    Recording recording = load_recording(folder, version.held_out);
    if (!recording.card.empty() && recording.card != backend.cards[0].name) {
      throw std::runtime_error(folder.string() + " has times from another card: " + recording.card);
    }
    recording.card = backend.cards[0].name;
    recording.toolkit = installation().toolkit_version;
    try {
      recording.timings[version.name] = timings_of(runs[i]);
      save_recording(folder, version.held_out, recording);
      fmt::print(stderr, "{}: recorded\n", version.name);
    } catch (const std::runtime_error& error) {
      fmt::print(stderr, "{}: {}\n", version.name, error.what());
      status = 1;
    }
  }
  return status;
}

int compare(const Course& course, bool held_out) {
  const Recording recording = load_recording(recordings_folder(course), held_out);
  std::vector<Version> versions = timed_versions(course);
  std::erase_if(versions, [&](const Version& version) { return version.held_out != held_out; });
  for (const Version& version : versions) {
    if (!recording.timings.contains(version.name)) {
      throw std::runtime_error(version.name + " has not been recorded");
    }
  }
  std::vector<std::vector<Timing>> estimates(versions.size());
  for_each_in_parallel(versions.size(), usable_cores(), [&](std::size_t i) {
    estimates[i] = timings_of(speed_cases(versions[i], {}));
  });

  Agreement agreement;
  for (std::size_t i = 0; i < versions.size(); ++i) {
    agreement.add(versions[i], recording.timings.at(versions[i].name), estimates[i]);
  }
  fmt::print("Measured on {}.\n{}", recording.card, agreement.table());
  return agreement.is_good_enough() ? 0 : 1;
}

}  // namespace
}  // namespace warplab

int main(int argc, char** argv) {
  using namespace warplab;
  try {
    const Course course = load_course(installation().course_root);
    const std::string job = argc > 1 ? argv[1] : "";
    if (job == "record" && argc == 3) return record(course, argv[2]);
    if (job == "fitting" || job == "held-out") return compare(course, job == "held-out");
    throw std::runtime_error("expected `record FOLDER`, `fitting` or `held-out`");
  } catch (const std::exception& error) {
    fmt::print(stderr, "warplab-estimates: {}\n", error.what());
    return 2;
  }
}
