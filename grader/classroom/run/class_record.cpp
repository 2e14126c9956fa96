#include "classroom/run/class_record.hpp"

#include "harness/json.hpp"

namespace warplab {

WARPLAB_JSON(Identity, name, lms, id, late, email, team, submitted, extension, feedback_name)
WARPLAB_JSON(Conditions, seed, backend, card, toolkit, course_version)
WARPLAB_JSON(GradedTask, lab, name, title, max_points, rules, solution_shape)
WARPLAB_JSON(Answer, sources, held, hold_kind)
WARPLAB_JSON(Student, identity, file_stem, answers, review, notes, first_key)
WARPLAB_JSON(ClassRecord, schema_version, conditions, tasks, students, strays, deadline,
             late_penalty)

std::string record_to_json(const ClassRecord& record) { return json_text(record, 1) + "\n"; }

ClassRecord record_from_json(const std::string& text) { return nlohmann::json::parse(text); }

std::string with_student(const std::string& report_json, const Student& student) {
  nlohmann::json about = student.identity;
  about["review"] = student.review;
  about["notes"] = student.notes;
  return "{\n \"student\": " + json_text(about) + "," + report_json.substr(1);
}

std::string as_recorded(const std::string& text) { return nlohmann::json::parse(json_text(text)); }

}  // namespace warplab
