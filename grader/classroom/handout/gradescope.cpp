#include "classroom/handout/gradescope.hpp"

#include <fmt/core.h>

#include "harness/json.hpp"
#include "reports/report_text.hpp"
#include "reports/wording.hpp"

namespace warplab {
namespace {

constexpr const char* kSetupScript = R"sh(#!/usr/bin/env bash
# Builds the grader into the image. The toolchain goes where the user nobody can read it.
set -euo pipefail
umask 022
export XDG_CACHE_HOME=/opt/cache
cd "$(dirname "$0")/course"
[[ ! -e solutions ]] || chmod 700 solutions # hidden cases
if ! command -v micromamba >/dev/null; then
  apt-get -qq update
  apt-get -qq install --no-install-recommends bzip2 ca-certificates curl
  curl -fsSL https://micro.mamba.pm/api/micromamba/linux-64/latest | tar -xjC /usr/local bin/micromamba
fi
# Grading the skeletons proves that everything works, and compiles the checks.
bash warplab autograde labs --results .warplab/trial.json
)sh";

constexpr const char* kRunScript = R"sh(#!/usr/bin/env bash
# Students' code runs as the user nobody, to whom the results and the metadata are closed.
set -euo pipefail
umask 022
cd "${{AUTOGRADER:-/autograder}}"
chmod 700 results
[[ ! -e submission_metadata.json ]] || chmod 600 submission_metadata.json
PATH=$PWD/source/course/.warplab/toolchain/bin:$PATH
exec source/course/build/grader/cli/warplab autograde submission --results results/results.json{}
)sh";

}  // namespace

std::vector<ZipEntry> gradescope_files(std::vector<ZipEntry> handout,
                                       const std::vector<std::string>& labs) {
  for (ZipEntry& file : handout) file.name.insert(0, "course/");
  std::string choice;
  for (const std::string& lab : labs) choice += " --lab " + lab;
  handout.push_back({"setup.sh", kSetupScript, true});
  handout.push_back({"run_autograder", fmt::format(kRunScript, choice), true});
  return handout;
}

std::string gradescope_results(const Report& report, const std::vector<std::string>& remarks,
                               double seconds) {
  nlohmann::json results{{"score", report.points()},
                         {"execution_time", static_cast<int>(seconds)},
                         {"output_format", "text"},
                         {"tests", nlohmann::json::array()},
                         {"leaderboard", nlohmann::json::array()}};
  std::string output;
  for (const TaskResult& task : report.tasks) {
    nlohmann::json test{{"name", task.lab + "/" + task.task + ": " + task.title},
                        {"number", std::to_string(results["tests"].size() + 1)},
                        {"max_score", task.max_points},
                        {"status", task.correct ? "passed" : "failed"},
                        {"output", task_text(task)},
                        {"output_format", "text"},
                        {"visibility", "visible"}};
    if (task.status == Status::kUngraded) {
      output += fmt::format("This score is incomplete: {} was not graded ({}).\n", task.task,
                            task.explanation);
    } else {
      test["score"] = task.points;
    }
    results["tests"].push_back(test);
    if (task.speed) {
      results["leaderboard"].push_back(
          {{"name", fmt::format("{} speedup ({})", task.task, task.speed->basis)},
           {"value", std::floor(task.speed->speedup * 100) / 100},
           {"order", "desc"}});
    }
  }
  for (const std::string& remark : remarks) output += "Your files: " + remark + ".\n";
  results["output"] =
      output + fmt::format(
                   "Graded on the emulator, so speed is estimated. Course {}, CUDA {}. To "
                   "repeat it: ./warplab check --backend emulator --seed {}\n",
                   report.course_version, report.toolkit, report.seed);
  return json_text(results, 1) + "\n";
}

}  // namespace warplab
