// A class of three that is graded without a compiler.
#pragma once

#include "classroom/run/answers.hpp"
#include "classroom/run/planning.hpp"
#include "classroom/run/publishing.hpp"
#include "grading/sources.hpp"
#include "tests/classroom/expectations.hpp"
#include "tests/classroom/small_course.hpp"

namespace warplab {

// The stand-in for the grader gives a file as many points as it says.
class ClassRun : public testing::Test {
 protected:
  ClassRun() {
    write_files(download_, {{"a/add.cu", "10"},
                            {"a/fast_sum.cu", "20"},
                            {"b/add.cu", "10"},
                            {"b/fast_sum.cu", "30"},
                            {"c/fast_sum.cu", "40"}});
  }

  // Gives grades.csv.
  std::string run(const Share& share = {}) {
    graded_ = 0;
    secure_decisions(results_);
    record_ = plan_class(download_, course_, course_.select(""), conditions_, results_, replace_);
    record_.deadline = deadline_;
    record_.late_penalty = late_penalty_;
    results_.save(record_);
    const auto grade = [&](const GradedTask& task, const fs::path& work) {
      if (graded_ == dies_after_) throw std::runtime_error("killed");
      ++graded_;
      const std::string text =
          task_sources(course_.select(task.name + ".cu")[0], work).at(0).contents;
      const int points = std::stoi(text);
      return TaskResult{.lab = task.lab,
                        .task = task.name,
                        .status = points == faults_on_ ? Status::kUngraded : Status::kPassed,
                        .correct = points > 0,
                        .points = points,
                        .max_points = task.max_points,
                        .sources = {{.text = text}}};
    };
    grade_answers(ungraded_answers(record_, results_, share), conditions_, results_, grade, 1);
    assessment_ = std::make_unique<Assessment>(record_, results_);
    publish(record_, results_, *assessment_);
    return read_file(results_.grades_file());
  }

  // The student's cell as grades.csv has it now.
  std::string cell(const std::string& student, const std::string& heading) const {
    const Sheet sheet = open_grades(results_.grades_file());
    for (const SheetRow& row : sheet.rows()) {
      if (without_formula_guard(row[0]) == student)
        return cells_of(sheet, row).at(column_key(heading));
    }
    return "no such student";
  }

  // As an instructor does in a spreadsheet. A new heading makes a new column.
  void type(const std::string& student, const std::string& heading, const std::string& text) const {
    Sheet sheet = open_grades(results_.grades_file());
    const std::size_t width = sheet.header().cells.size();
    const std::size_t column = sheet.header().find(heading).value_or(width);
    sheet.set(sheet.header(), column, heading);
    for (const SheetRow& row : sheet.rows()) {
      if (row[0] == student) sheet.set(row, column, text);
    }
    write_file(results_.grades_file(), sheet.edited());
  }

  TemporaryFolder folder_;
  Course course_ = write_small_course(folder_.path() / "course");
  fs::path download_ = folder_.path() / "class";
  ResultsFolder results_{download_ / "results"};
  Conditions conditions_{.seed = 7, .backend = "emulator"};
  ClassRecord record_;
  std::unique_ptr<Assessment> assessment_;
  bool replace_ = false;
  std::string deadline_;
  std::string late_penalty_;
  int graded_ = 0;
  int dies_after_ = -1;
  int faults_on_ = -1;
};

}  // namespace warplab
