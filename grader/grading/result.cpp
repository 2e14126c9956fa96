#include "grading/result.hpp"

#include <algorithm>

#include "harness/json.hpp"

namespace warplab {

NLOHMANN_JSON_SERIALIZE_ENUM(Status, {{Status::kUngraded, "ungraded"},
                                      {Status::kPassed, "passed"},
                                      {Status::kFailed, "failed"},
                                      {Status::kNotStarted, "not-started"},
                                      {Status::kMissing, "missing"},
                                      {Status::kCompileError, "compile-error"},
                                      {Status::kNotAllowed, "not-allowed"}})
WARPLAB_JSON(SourceFile, path, sha256, text)
WARPLAB_JSON(TierResult, workload, rule, seconds, points, reached)
WARPLAB_JSON(Speed, basis, speedup, tier, workloads, tiers)
WARPLAB_JSON(PartResult, name, points, max_points, passed, failed, not_run)
WARPLAB_JSON(TaskResult, lab, task, title, status, correct, points, max_points, speed_points,
             explanation, explained_at, cases_passed, cases_failed, parts, skipped, failures,
             findings, advice, lines, speed, chart, pointers, notes, review, sources)
WARPLAB_JSON(Report, schema_version, course_version, toolkit, backend, card, seed, tasks)

int Report::points() const {
  int total = 0;
  for (const TaskResult& task : tasks) total += task.points;
  return total;
}

int Report::max_points() const {
  int total = 0;
  for (const TaskResult& task : tasks) total += task.max_points;
  return total;
}

int Report::exit_status() const {
  int status = 0;
  for (const TaskResult& task : tasks) {
    if (task.status == Status::kUngraded) return 2;
    if (!task.full_marks()) status = 1;
  }
  return status;
}

std::string status_name(Status status) { return nlohmann::json(status); }

std::string report_to_json(const Report& report) {
  nlohmann::json json = report;
  json["points"] = report.points();
  json["max_points"] = report.max_points();
  for (nlohmann::json& task : json["tasks"]) {
    for (const char* optional : {"speed", "chart", "pointers"}) {
      if (task[optional].is_null()) task.erase(optional);
    }
  }
  return json_text(json, 1) + "\n";
}

Report report_from_json(const std::string& text) { return nlohmann::json::parse(text); }

}  // namespace warplab
