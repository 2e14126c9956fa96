// warplab export: writes what an LMS or a hosted autograder takes.
#include <fmt/core.h>

#include <memory>

#include "classroom/gradebook/filling.hpp"
#include "classroom/handout/gradescope.hpp"
#include "classroom/handout/handout.hpp"
#include "classroom/run/planning.hpp"
#include "classroom/run/standings.hpp"
#include "cli/instructor_jobs.hpp"
#include "reports/terminal.hpp"
#include "reports/wording.hpp"
#include "support/text.hpp"
#include "toolchain/installation.hpp"

namespace warplab {
namespace {

struct GradebookArguments {
  std::string results;
  std::string gradebook;
  std::string out;
  std::string lab;
  FillOptions fill;
};

int export_gradebook(const GradebookFormat& format, GradebookArguments arguments) {
  const ResultsFolder folder(arguments.results);
  const ClassRecord record = folder.record();
  std::string lab;
  if (!arguments.lab.empty()) {
    const Course course = load_course(installation().course_root);
    lab = course.select(arguments.lab).front().lab->name;
  }
  arguments.fill.max_points = max_points_of(record, lab);
  if (arguments.fill.max_points == 0) {
    throw std::runtime_error(arguments.results + " has no grades for " + lab + ", only for " +
                             join(lab_names(record), ", "));
  }
  const FilledGradebook filled =
      fill_gradebook(format, arguments.gradebook,
                     read_grades(folder.grades_file(), lab_names(record), lab), arguments.fill);
  print_list("Not entered", filled.not_entered);
  if (filled.filled == 0) {
    throw std::runtime_error("no grade could be entered. Is " + arguments.gradebook +
                             " from the same course and assignment?");
  }
  print_list("No submission, so left as they were", filled.no_submission);
  print_list("Replaced", filled.replaced);
  const fs::path out = arguments.out.empty()
                           ? fs::path(arguments.results) / (format.lms + "-upload.csv")
                           : fs::path(arguments.out);
  if (fs::exists(out) && fs::equivalent(out, folder.grades_file())) {
    throw std::runtime_error("--out must not be grades.csv itself");
  }
  write_file(out, filled.text);
  fmt::print("Entered {} under \"{}\". Upload {}\n", counted(filled.filled, "grade"),
             printable(filled.column), out.string());
  return filled.not_entered.empty() ? 0 : 1;
}

Subcommand gradebook_command(const GradebookFormat& format) {
  const auto arguments = std::make_shared<GradebookArguments>();
  return {format.lms,
          "Fill in your own " + format.description,
          {{"RESULTS", "The folder that grade wrote", &arguments->results, true},
           {"GRADEBOOK", "The CSV file as you downloaded it", &arguments->gradebook, true},
           {"--out", "The file to write; by default " + format.lms + "-upload.csv in RESULTS",
            &arguments->out},
           {"--lab", "Enter this lab's points rather than the total", &arguments->lab},
           {"--column", "The column to fill, where there is a choice", &arguments->fill.column},
           {"--scale", "Convert the points to the assignment's maximum", &arguments->fill.scale}},
          [&format, arguments] { return export_gradebook(format, *arguments); }};
}

Subcommand gradescope_command() {
  struct Arguments {
    std::string out = "autograder.zip";
    std::vector<std::string> labs;
  };
  const auto arguments = std::make_shared<Arguments>();
  return {"gradescope",
          "Write an autograder for Gradescope, which grades on the emulator",
          {{"--out", "The file to write (autograder.zip)", &arguments->out},
           labs_option(&arguments->labs)},
          [arguments] {
            const Course course = load_course(installation().course_root);
            const std::vector<Selection> selections = select_tasks(course, arguments->labs);
            std::vector<std::string> tasks;
            int points = 0;
            for (const Selection& selection : selections) {
              tasks.push_back(selection.task->file_name());
              points += selection.task->max_points();
            }
            write_zip(arguments->out, gradescope_files(handout_files(course, selections), tasks));
            fmt::print(
                "Wrote {}. Upload it to a programming assignment with {} autograder points.\n",
                arguments->out, points);
            return 0;
          }};
}

}  // namespace

Subcommand export_command() {
  Subcommand command{"export", "Fill in an LMS's gradebook, or write a Gradescope autograder"};
  for (const GradebookFormat& format : gradebook_formats()) {
    command.subcommands.push_back(gradebook_command(format));
  }
  command.subcommands.push_back(gradescope_command());
  return command;
}

}  // namespace warplab
