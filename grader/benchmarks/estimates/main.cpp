// Checks estimates against a card. SET is `studied` or `blind`.
//   warplab-estimates record SET FILE        on a GPU: times what FILE has no times for
//   warplab-estimates compare SET CARD [START]
//       with no GPU: estimated beside recorded times, of what has a name with that start
#include <fmt/core.h>

#include <sstream>

#include "benchmarks/estimates/agreement.hpp"
#include "benchmarks/estimates/versions.hpp"
#include "grading/checking.hpp"
#include "grading/lab_checks.hpp"
#include "grading/modules.hpp"
#include "standalone/program.hpp"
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
          .cases = build_checks(*task.lab, check_sources(*task.lab), default_cache_folder()),
          .only = "speed*",
          .modules = {module.output},
          .kernels = build_grader_kernels(compiler, *task.lab),
          .cards = backend.cards,
          .seed = 1,
          .call_seconds = 60,
          .emulator_threads = 1};
}

std::vector<Timing> timings_of(const CheckRun& run) {
  const Verdict verdict = run_checks(run);
  if (!verdict.failures.empty()) throw std::runtime_error(verdict.failures.front().message);
  if (verdict.timings.empty()) throw std::runtime_error("it was not timed. " + verdict.review);
  return verdict.timings;
}

std::map<std::string, double> kernel_times(const Course& course, const std::string& set,
                                           const Backend& backend, const std::string& card_model,
                                           const std::string& start) {
  std::map<std::string, double> times;
  for (const fs::path& file : fs::directory_iterator(estimates_folder(course) / "kernels" / set)) {
    Program program({file}, backend);
    if (!program.is_built()) throw std::runtime_error(program.messages());
    program.card_model = card_model;
    const ProgramRun run = program.run({backend.is_gpu() ? "9" : "1", start}, true);
    if (!run.succeeded()) throw std::runtime_error(file.string() + " failed");
    std::istringstream lines(run.output);
    for (std::string name; lines >> name;) lines >> times[name];
  }
  return times;
}

// Saves after each version and goes on after a failure: time on a card is often rationed.
int record(const Course& course, const std::string& set, const fs::path& file) {
  Backend backend = choose_backend("gpu");
  backend.cards.resize(1);
  Recording recording = load_recording(file);
  if (!recording.card.empty() && recording.card != backend.cards[0].name)
    throw std::runtime_error(file.string() + " has times from another card: " + recording.card);
  recording.card = backend.cards[0].name;
  recording.toolkit = installation().toolkit_version;
  std::vector<Version> versions = timed_versions(course, set);
  std::erase_if(versions,
                [&](const Version& version) { return recording.versions.contains(version.name); });
  std::vector<CheckRun> runs(versions.size());
  for_each_in_parallel(runs.size(), usable_cores(),
                       [&](std::size_t i) { runs[i] = speed_cases(versions[i], backend); });
  if (recording.kernels.empty()) recording.kernels = kernel_times(course, set, backend, "", "");
  save_recording(file, recording);
  int status = 0;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    try {
      for (const Timing& timing : timings_of(runs[i]))
        recording.versions[versions[i].name].push_back(
            {timing.name, timing.seconds, timing.baseline_seconds, timing.limit_seconds});
      save_recording(file, recording);
    } catch (const std::runtime_error& error) {
      fmt::print(stderr, "{}: {}\n", versions[i].name, error.what());
      status = 1;
    }
  }
  return status;
}

int compare(const Course& course, const std::string& set, const std::string& card,
            const std::string& start) {
  const std::string model = load_card_model(card, "").text;
  const Recording recording = load_recording(recording_file(course, set, card));
  std::vector<Version> versions = timed_versions(course, set);
  std::erase_if(versions, [&](const Version& version) {
    return !version.name.starts_with(start) || !recording.versions.contains(version.name);
  });
  std::vector<std::vector<Timing>> estimates(versions.size());
  for_each_in_parallel(versions.size(), usable_cores(), [&](std::size_t i) {
    CheckRun run = speed_cases(versions[i], {});
    run.card_model = model;
    estimates[i] = timings_of(run);
  });

  Agreement agreement;
  for (std::size_t i = 0; i < versions.size(); ++i)
    agreement.add(versions[i], recording.timings_of(versions[i].name), estimates[i]);
  for (const auto& [name, microseconds] : kernel_times(course, set, {}, model, start)) {
    if (recording.kernels.contains(name))
      agreement.add_kernel(name, recording.kernels.at(name), microseconds);
  }
  fmt::print("Measured on an {}.\n{}", recording.card, agreement.table());
  return agreement.meets_targets() ? 0 : 1;
}

}  // namespace
}  // namespace warplab

int main(int argc, char** argv) {
  using namespace warplab;
  try {
    const Course course = load_course(installation().course_root);
    const std::vector<std::string> words(argv + 1, argv + argc);
    if (words.size() == 3 && words[0] == "record") return record(course, words[1], words[2]);
    if (words.size() >= 3 && words[0] == "compare")
      return compare(course, words[1], words[2], words.size() > 3 ? words[3] : "");
    throw std::runtime_error("expected `record SET FILE` or `compare SET CARD [START]`");
  } catch (const std::exception& error) {
    fmt::print(stderr, "warplab-estimates: {}\n", error.what());
    return 2;
  }
}
