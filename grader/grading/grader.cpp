#include "grading/grader.hpp"

#include <fmt/core.h>

#include <future>
#include <map>
#include <mutex>
#include <random>

#include "grading/attribution.hpp"
#include "grading/checking.hpp"
#include "grading/lab_checks.hpp"
#include "grading/modules.hpp"
#include "grading/scoring.hpp"
#include "grading/screening.hpp"
#include "grading/skeleton.hpp"
#include "grading/sources.hpp"
#include "support/text.hpp"
#include "toolchain/installation.hpp"

namespace warplab {
namespace {

constexpr int kTries = 3;

// A workload that `again` did not get through has no time.
std::vector<Timing> with_timings_of(const Verdict& again, std::vector<Timing> timings) {
  if (!again.failures.empty() || !again.review.empty()) return {};
  for (const Timing& timing : again.timings) {
    std::ranges::replace_if(
        timings, [&](const Timing& old) { return old.name == timing.name; }, timing);
  }
  return timings;
}

void conclude(TaskResult& result, Status status, const std::string& explanation) {
  result.status = status;
  result.explanation = explanation;
}

}  // namespace

std::uint64_t random_seed() {
  std::random_device entropy;
  return (std::uint64_t{entropy()} << 32 | entropy()) % 1'000'000'000'000;
}

struct Grader::State {
  explicit State(GradingOptions chosen) : options(std::move(chosen)) {
    // Times from different models of card must not meet in one class's results.
    std::vector<Card>& cards = options.backend.cards;
    const std::string model = cards.empty() ? "" : cards.front().name;
    std::erase_if(cards, [&](const Card& card) { return card.name != model; });
  }

  struct LabFiles {
    fs::path cases;
    std::vector<fs::path> kernels;
  };
  // Made once, and beside the first compile of a task.
  std::shared_future<LabFiles> files_for(const Lab& lab) {
    const std::lock_guard lock(files_mutex);
    std::shared_future<LabFiles>& files = lab_files[lab.name];
    if (files.valid()) return files;
    return files = std::async(std::launch::async, [this, lab] {
             return LabFiles{build_checks(lab, check_sources(lab), options.cache),
                             build_grader_kernels(Compiler(options.backend, options.cache), lab)};
           });
  }
  LabFiles wait_for_files(const Lab& lab) try {
    return files_for(lab).get();
  } catch (const Interrupted&) {
    std::shared_future<LabFiles> failed;
    const std::lock_guard lock(files_mutex);
    std::swap(failed, lab_files[lab.name]);
    throw;
  }

  // Makes a task's module for one use, or else gives none and notes why in the result.
  using ModuleMaker =
      std::function<fs::path(const Backend&, const std::vector<std::string>& flags, TaskResult&)>;

  void grade(const Selection& selection, const fs::path& work, TaskResult& result);
  void check(const Selection& selection, const ModuleMaker& make, TaskResult& result);
  CheckRun check_run(const Selection& selection, const TaskResult& result);

  GradingOptions options;
  std::mutex files_mutex;
  std::map<std::string, std::shared_future<LabFiles>> lab_files;
};

void Grader::State::grade(const Selection& selection, const fs::path& work, TaskResult& result) {
  std::vector<InputFile> sources;
  try {
    sources = task_sources(selection, work);
  } catch (const std::length_error& error) {
    return conclude(result, Status::kNotAllowed, error.what());
  }
  if (sources.empty()) {
    return conclude(result, Status::kMissing,
                    "there is no " + selection.lab->name + "/" + selection.task->file_name());
  }
  for (const InputFile& source : sources) {
    result.sources.push_back({source.name, sha256(source.contents), source.contents});
  }

  const std::optional<Todo> todo = todo_if_not_started(*selection.task, sources.front().contents);
  if (!todo) files_for(*selection.lab);
  const auto make = [&](const Backend& backend, const std::vector<std::string>& flags,
                        TaskResult& noted) -> fs::path {
    const Built module =
        build_module(Compiler(backend, options.cache, options.confine, options.compile_seconds),
                     selection, sources, flags);
    if (module.output.empty()) {
      conclude(noted, Status::kCompileError, module.messages);
    } else if (todo && sources.size() == 1) {
      noted.explained_at = {sources.front().name, todo->line};
      conclude(noted, Status::kNotStarted, todo->text);
    } else if (const std::string refusal = screen_module(module.output, *selection.task);
               !refusal.empty()) {
      conclude(noted, Status::kNotAllowed, refusal);
    } else {
      return module.output;
    }
    return {};
  };
  check(selection, make, result);
}

CheckRun Grader::State::check_run(const Selection& selection, const TaskResult& result) {
  const Task& task = *selection.task;
  const LabFiles files = wait_for_files(*selection.lab);
  CheckRun run{.task = task.name,
               .cases = files.cases,
               .kernels = files.kernels,
               .card_model = selection.lab->card.text,
               .confine = options.confine,
               .seed = options.seed,
               .call_seconds = options.call_seconds,
               .emulator_threads = options.emulator_threads};
  for (std::size_t i = 1; i < task.parts.size(); ++i)
    run.later_parts.push_back(task.parts[i].cases);
  if (options.before_large_case) {
    run.before_large_case = [this, &result](const Verdict& verdict) {
      TaskResult so_far = result;
      record_verdict(verdict, so_far);
      options.before_large_case(so_far, verdict.now_running);
    };
  }
  return run;
}

void Grader::State::check(const Selection& selection, const ModuleMaker& make, TaskResult& result) {
  const Task& task = *selection.task;
  // The course's architecture decides what compiles, whichever card is here.
  const Backend emulator{.architecture = selection.lab->architecture};
  Backend card = options.backend;
  card.architecture = emulator.architecture;
  const bool card_is_older = card.ptx_architecture() < card.architecture;
  bool has_card = card.is_gpu();
  fs::path for_card;
  const auto make_for_card = [&] {
    if (!has_card || !for_card.empty()) return;
    TaskResult unused;
    for_card = make(card, {}, card_is_older ? unused : result);
    has_card = !for_card.empty();
    if (!has_card && card_is_older)
      result.notes.push_back("graded on the emulator: the code needs a newer card than the " +
                             card.cards.front().name);
  };
  const auto is_concluded = [&] { return !result.explanation.empty(); };
  if (options.gpu_only) make_for_card();
  if (is_concluded()) return;

  // The emulator goes first even with a card, which hides many faults.
  CheckRun run;
  Verdict emulated;
  if (!has_card || !options.gpu_only) {
    const fs::path module = make(emulator, {kCheckHostCode}, result);
    if (module.empty()) return;
    run = check_run(selection, result);
    run.modules = {module};
    run.checks_host_code = true;
    // The module for timing host code gets into the cache while the last cases run.
    std::future<fs::path> compiling;
    run.before_large_case = [&, tell = run.before_large_case](const Verdict& so_far) {
      if (tell) tell(so_far);
      if (has_card || so_far.to_time_again.empty() || compiling.valid()) return;
      compiling = std::async(std::launch::async, [&] {
        TaskResult unused;
        return make(emulator, {}, unused);
      });
    };
    emulated = run_checks(run);
  }
  if (emulated.failures.empty() || !emulated.unsupported.empty()) make_for_card();
  if (is_concluded()) return;
  if (!emulated.unsupported.empty()) {
    const Unsupported& lack = emulated.unsupported.front();
    const SourceLine place = place_of(lack, result);
    if (!has_card) {
      result.explained_at = place;
      throw std::runtime_error("the emulator does not support " + lack.feature +
                               "; this task needs a GPU to be graded");
    }
    result.notes.push_back(
        fmt::format("graded on the GPU alone: the emulator lacks {}{}", lack.feature,
                    place.line > 0 ? fmt::format(" (line {})", place.line) : ""));
    emulated = {};
  }
  record_verdict(emulated, result);
  if (!emulated.cases.empty()) result.parts = score_parts(selection, emulated);
  std::vector<Timing> timings = emulated.timings;
  std::string basis = "estimated";

  if (has_card && result.cases_failed == 0) {
    run = check_run(selection, result);
    run.cards = options.backend.cards;
    run.modules = {for_card};
    Verdict measured = run_checks(run);
    if (emulated.timings.empty() || tiers_are_reachable(task, measured.timings)) {
      const std::string doubt = measured.review.empty()
                                    ? beyond_the_estimate(task, measured.timings, emulated.timings)
                                    : measured.review;
      if (!doubt.empty() && measured.failures.empty()) {
        result.review = doubt;
        return conclude(result, Status::kUngraded, "the time cannot be trusted: " + doubt);
      }
      timings = measured.timings;
      basis = "measured";
    } else {
      measured.chart = emulated.chart;
      result.notes.emplace_back(
          "on this card the baseline is too near the limit to tell tiers apart, so speed is "
          "estimated");
    }
    record_verdict(measured, result);
    result.parts = score_parts(selection, measured);
    if (emulated.cases.empty() && result.cases_failed == 0 && !result.skipped.empty()) {
      result.review = "neither the emulator nor the card ran " + result.skipped.front();
    }
  } else if (has_card) {
    result.notes.emplace_back("found on the emulator, which checks each task before the GPU does");
  }

  if (basis == "estimated" && result.cases_failed == 0 && !emulated.to_time_again.empty()) {
    const fs::path plain = make(emulator, {}, result);
    if (plain.empty()) return;
    run = check_run(selection, result);
    run.modules = {plain};
    run.before_large_case = {};
    run.only = join(emulated.to_time_again, ":" + task.name + ".");
    const Verdict again = run_checks(run);
    for (const Failure& failure : again.failures)
      result.notes.push_back("no speed points, since a timed call failed: " + failure.message);
    timings = with_timings_of(again, timings);
  }

  result.correct = result.cases_failed == 0;
  result.status = result.correct ? Status::kPassed : Status::kFailed;
  if (result.correct && !task.tiers.empty()) {
    result.speed = score_speed(task, timings, basis);
    explain_speed(emulated.timings, *result.speed, result);
    result.speed_points = points_for(*result.speed);
  }
  result.points = result.speed_points;
  for (const PartResult& part : result.parts) result.points += part.points;
}

Grader::Grader(GradingOptions options) : state_(std::make_unique<State>(std::move(options))) {}

Grader::~Grader() = default;

Report Grader::blank_report() const {
  const Backend& backend = state_->options.backend;
  return {.course_version = installation().version,
          .toolkit = installation().toolkit_version,
          .backend = backend.name(),
          .card = backend.is_gpu() ? backend.cards.front().name : "",
          .seed = state_->options.seed};
}

void Grader::prepare(const Lab& lab) const { state_->wait_for_files(lab); }

TaskResult Grader::grade(const Selection& selection, const std::vector<InputFile>& sources) const {
  const TemporaryFolder work;
  for (const InputFile& source : sources)
    write_scratch_file(work.path() / source.name, source.contents);
  return grade(selection, work.path());
}

TaskResult Grader::grade(const Selection& selection, const fs::path& work) const {
  for (int tries = 1;; ++tries) {
    TaskResult result{.lab = selection.lab->name,
                      .task = selection.task->name,
                      .title = selection.task->title,
                      .max_points = selection.task->max_points()};
    try {
      state_->grade(selection, work, result);
    } catch (const std::exception& fault) {
      if (dynamic_cast<const Interrupted*>(&fault) != nullptr && tries < kTries) continue;
      result.status = Status::kUngraded;
      result.explanation = fault.what();
    }
    return result;
  }
}

}  // namespace warplab
