// warplab tiers: times versions of a task, and proposes tiers between them.
#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <ranges>

#include "cli/student_loop.hpp"
#include "grading/scoring.hpp"
#include "grading/sources.hpp"
#include "grading/tier_proposal.hpp"
#include "reports/report_text.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

constexpr int kUsualSpeedPoints = 40;

struct TiersArguments {
  std::string task;
  std::string folder;
  std::string backend;
};

std::vector<fs::path> versions_in(const fs::path& folder) {
  std::vector<fs::path> files;
  std::error_code absent;
  for (const fs::path& file : fs::directory_iterator(folder, absent)) {
    if (lowercase(file.extension().string()) == ".cu") files.push_back(file);
  }
  if (files.empty()) throw std::runtime_error("there is no .cu file in " + folder.string());
  std::ranges::sort(files);
  return files;
}

std::vector<TaskResult> grade_versions(const Selection& selection,
                                       const std::vector<fs::path>& files,
                                       const GradingOptions& options) {
  Task timed = *selection.task;
  timed.tiers = {{.speedup = 1}};  // only a task with a tier keeps its times
  const Grader grader(options);
  std::vector<TaskResult> results(files.size());
  Progress progress("Timing", files.size());
  for_each_in_parallel(files.size(), usable_cores(), [&](std::size_t i) {
    progress.show(files[i].filename());
    std::vector<InputFile> sources =
        with_included_files(files[i].parent_path(), files[i].filename());
    sources.front().name = timed.file_name();
    for (InputFile& source : sources) source.name.insert(0, selection.lab->name + "/");
    results[i] = grader.grade({selection.lab, &timed}, sources);
    progress.finish(files[i].filename());
  });
  return results;
}

int propose(const TiersArguments& arguments) {
  const Course course = load_course(chosen_course_root());
  const std::vector<Selection> chosen = course.select(arguments.task);
  if (chosen.size() != 1)
    throw std::runtime_error("name one task, such as " + chosen.front().task->name);
  const std::vector<fs::path> files = versions_in(arguments.folder);
  const GradingOptions options = own_grading_options(arguments.backend);
  const std::vector<TaskResult> results = grade_versions(chosen[0], files, options);

  std::vector<Timing> timings;
  for (const auto& [file, result] : std::views::zip(files, results)) {
    if (!result.speed || result.speed->workloads.empty()) {
      fmt::print("{} has no time, so there is no proposal.\n{}", file.string(),
                 result.correct && result.review.empty()
                     ? "The checks need a case that calls time_trial.\n"
                     : report_text({.tasks = {result}}, output_style({})));
      return result.status == Status::kUngraded ? 2 : 1;
    }
    timings.append_range(result.speed->workloads);
  }
  Task proposed = *chosen[0].task;
  const int points =
      proposed.tiers.empty() ? kUsualSpeedPoints : proposed.max_points() - proposed.points;
  proposed.tiers = propose_tiers(timings, points);

  fmt::print("{:<42} {:>12} {:>9} {:>9} {:>7} {:>9}\n", "", results[0].speed.value().basis + " µs",
             "speedup", "of limit", "points", "proposed");
  for (const auto& [file, result] : std::views::zip(files, results)) {
    const std::vector<Timing>& own = result.speed.value().workloads;
    for (const Timing& timing : own) {
      fmt::print("{:<42} {:>12.1f} {:>8.2f}× {:>8.0f}% {:>7} {:>9}\n",
                 file.filename().string() + (own.size() > 1 ? ", " + timing.name : ""),
                 1e6 * timing.seconds, timing.speedup(), 100 * timing.share(),
                 points_for(score_speed(*chosen[0].task, own, "")),
                 points_for(score_speed(proposed, own, "")));
    }
  }
  if (proposed.tiers.empty()) {
    fmt::print(
        "\nNo version is {}× as fast as the next slower one or the baseline, so no tier would be "
        "safe.\n",
        kSmallestGap);
    return 1;
  }
  fmt::print("\nFor {}, with each tier in a gap of {}× or more:\n{}",
             chosen[0].lab->place(proposed.line), kSmallestGap, tiers_text(proposed.tiers));
  return 0;
}

}  // namespace

Subcommand tiers_command() {
  const auto arguments = std::make_shared<TiersArguments>();
  return {"tiers",
          "Time versions of a task, and propose tiers that lie between them",
          {{"TASK", "A task whose checks time it", &arguments->task, true},
           {"FOLDER", "Holds one .cu file for each version, from slow to fast", &arguments->folder,
            true},
           backend_option(&arguments->backend)},
          [arguments] { return propose(*arguments); }};
}

}  // namespace warplab
