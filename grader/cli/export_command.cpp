// warplab export: writes what an LMS or a hosted autograder takes.
#include <fmt/core.h>

#include <memory>

#include "classroom/gradebook/filling.hpp"
#include "classroom/handout/gradescope.hpp"
#include "classroom/handout/handout.hpp"
#include "classroom/intake/archive.hpp"
#include "classroom/run/planning.hpp"
#include "classroom/run/returning.hpp"
#include "classroom/run/source_layout.hpp"
#include "cli/chosen_course.hpp"
#include "cli/instructor_options.hpp"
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
  bool extra_credit = false;
  FillOptions fill;
};

void write_feedback(const GradebookFormat& format, const std::vector<ZipEntry>& pages,
                    const fs::path& beside) {
  const fs::path zip = beside.parent_path() / (format.lms + "-feedback.zip");
  fs::remove(zip);  // an earlier one may show other grades
  if (pages.empty()) return;
  const Utf8Locale for_the_names;
  write_zip(zip, pages);
  fmt::print("For {}, upload {}\n", counted(pages.size(), "feedback page"), zip.string());
}

int export_gradebook(const GradebookFormat& format, GradebookArguments arguments) {
  const ResultsFolder folder(arguments.results);
  const ClassRecord record = folder.record();
  std::string lab;
  if (!arguments.lab.empty()) {
    // The results know their labs, whichever course is near.
    Course graded;
    for (const GradedTask& task : record.tasks) {
      if (graded.labs.empty() || graded.labs.back().name != task.lab)
        graded.labs.push_back({task.lab});
      graded.labs.back().tasks.push_back({task.name});
    }
    try {
      lab = graded.select(arguments.lab).front().lab->name;
    } catch (const std::runtime_error&) {
      throw std::runtime_error(arguments.results + " has no grades for " + arguments.lab +
                               ", only for " + join(lab_names(record), ", "));
    }
  }
  const Assessment assessment(record, folder);
  const GradesToEnter chosen = grades_to_enter(assessment, lab, arguments.extra_credit);
  arguments.fill.max_points = chosen.maximum;
  const FilledGradebook filled =
      fill_gradebook(format, arguments.gradebook, chosen.grades, arguments.fill);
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

  std::vector<ZipEntry> pages;
  std::vector<std::string> review;
  std::vector<std::string> without_page;
  for (const auto& [index, row] : filled.entered) {
    const Marks& marks = *chosen.marks[index];
    for (const std::string& reason : marks.review)
      review.push_back(marks.identity.name + ": " + reason);
    if (marks.standing == nullptr) continue;
    const std::string name = feedback_name(marks.identity, row);
    if (name.empty()) {
      without_page.push_back(marks.identity.name);
    } else {
      pages.push_back(
          {name, feedback_page(folder.report_of(*marks.standing->student, record), marks)});
    }
  }
  print_list("Entered, but worth a look", review, "summary.html");
  if (!without_page.empty()) {
    fmt::print("No page in the zip for {}, who had no file in the LMS's own download.\n",
               pages.empty() ? counted(without_page.size(), "student")
                             : printable(join(without_page, ", ")));
  }
  write_file(out, filled.text);
  fmt::print("Entered {} under \"{}\". Upload {}\n", counted(filled.filled, "grade"),
             printable(filled.column), out.string());
  write_feedback(format, pages, out);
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
           {"--scale", "Convert the points to the assignment's maximum", &arguments->fill.scale},
           {"--groups", "A CSV file of groups and their members, who all get the grade",
            &arguments->fill.groups},
           {"--extra-credit", "Allow points above the maximum", &arguments->extra_credit}},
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
            const Course course = course_for_grading();
            const std::vector<Selection> selections = select_tasks(course, arguments->labs);
            std::vector<std::string> tasks;
            int points = 0;
            for (const Selection& selection : selections) {
              tasks.push_back(selection.task->file_name());
              points += selection.task->max_points();
            }
            std::vector<ZipEntry> files = handout_files(course, selections);
            files.append_range(hidden_case_files(selections));
            write_zip(arguments->out, gradescope_files(std::move(files), tasks));
            fmt::print(
                "Wrote {}. Upload it to a programming assignment with {} autograder points.\n",
                arguments->out, points);
            return 0;
          }};
}

Subcommand sources_command() {
  struct Arguments {
    std::string results;
    std::string out;
  };
  const auto arguments = std::make_shared<Arguments>();
  return {"sources",
          "Lay out a class's code for JPlag, Dolos or MOSS",
          {{"RESULTS", "The folder that grade wrote", &arguments->results, true},
           {"--out", "A new folder; by default sources in RESULTS, which is made anew",
            &arguments->out}},
          [arguments] {
            const ResultsFolder folder(arguments->results);
            const std::vector<ZipEntry> files =
                source_layout(course_for_grading(), folder.record(), folder);
            fs::path out = arguments->out;
            if (out.empty()) {
              out = fs::path(arguments->results) / "sources";
              for (const char* ours : {"base", "submissions"}) fs::remove_all(out / ours);
            } else if (fs::exists(out) && !fs::is_empty(out)) {
              throw std::runtime_error(out.string() + " is not empty. Name a new folder.");
            }
            for (const ZipEntry& file : files) write_scratch_file(out / file.name, file.contents);
            fmt::print(
                "Wrote {} to {}. In that folder, run one of:\n"
                "  java -jar jplag.jar -l cpp -bc base submissions\n"
                "  dolos run -l cpp -i base/skeletons.cpp submissions/*.cpp\n"
                "  moss -l cc -b base/skeletons.cpp submissions/*.cpp\n",
                counted(files.size() - 1, "submission"), out.string());
            return 0;
          }};
}

}  // namespace

Subcommand export_command() {
  Subcommand command{"export", "Write what an LMS, Gradescope or a plagiarism checker takes"};
  for (const GradebookFormat& format : gradebook_formats()) {
    command.subcommands.push_back(gradebook_command(format));
  }
  command.subcommands.push_back(gradescope_command());
  command.subcommands.push_back(sources_command());
  return command;
}

}  // namespace warplab
