// warplab grade: grades a class.
#include <fmt/core.h>

#include <algorithm>
#include <memory>

#include "classroom/gradebook/worksheet_times.hpp"
#include "classroom/marks/lateness.hpp"
#include "classroom/run/answers.hpp"
#include "classroom/run/planning.hpp"
#include "classroom/run/publishing.hpp"
#include "classroom/run/slurm.hpp"
#include "classroom/sandbox/sandbox.hpp"
#include "cli/chosen_course.hpp"
#include "cli/instructor_options.hpp"
#include "grading/grader.hpp"
#include "reports/wording.hpp"
#include "support/parallel.hpp"
#include "toolchain/installation.hpp"

namespace warplab {
namespace {

struct GradeArguments {
  std::string submissions;
  std::string out;
  std::vector<std::string> labs;
  std::string backend;
  std::optional<std::uint64_t> seed;
  int jobs = 0;
  bool slurm = false;
  SlurmOptions slurm_options;
  std::string share;
  bool replace = false;
  std::string deadline;
  std::string late_penalty;
  std::string worksheet;
};

std::string card_of(const Backend& backend) {
  return backend.is_gpu() ? backend.cards.front().name : "";
}

Conditions settle_conditions(const GradeArguments& arguments, const Backend& backend,
                             const ResultsFolder& folder) {
  Conditions now{random_seed(), backend.name(), card_of(backend), installation().toolkit_version,
                 installation().version};
  if (arguments.slurm) {  // the cards that matter are the compute nodes'
    now.backend = arguments.backend == "auto" ? now.backend : arguments.backend;
    now.card.clear();
  }
  if (folder.has_record()) {
    const Conditions before = folder.record().conditions;
    now.seed = before.seed;
    if (arguments.slurm && now.backend == before.backend) now.card = before.card;
    if (arguments.backend == "auto" && (now.backend != before.backend || now.card != before.card)) {
      throw std::runtime_error(fmt::format(
          "{} was graded on the {}, and this machine offers {}. To regrade everyone here, add "
          "--backend {}.",
          arguments.out, before.card.empty() ? before.backend : before.card, backend.description(),
          now.backend));
    }
  }
  now.seed = arguments.seed.value_or(now.seed);
  return now;
}

void grade_here(const GradeArguments& arguments, const Course& course, const Backend& backend,
                const Confinement& sandbox, const std::vector<DistinctAnswer>& answers,
                const Conditions& conditions) {
  if (answers.empty()) return;
  constexpr int kMegabytesToCompile = 1024;  // a file with Thrust takes most of that
  const std::size_t affordable = std::max(1, usable_megabytes() / kMegabytesToCompile);
  const std::size_t threads =
      arguments.jobs > 0 ? arguments.jobs : std::min(usable_cores(), affordable);
  const std::size_t cores_each =
      std::max<std::size_t>(1, usable_cores() / std::min(threads, answers.size()));
  const Grader grader({.backend = backend,
                       .seed = conditions.seed,
                       .cache = default_cache_folder(),
                       .confine = sandbox,
                       .emulator_threads = static_cast<int>(cores_each)});
  const auto grade = [&](const GradedTask& task, const fs::path& work) {
    return grader.grade(course.select(task.name + ".cu").front(), work);
  };
  grade_answers(answers, conditions, ResultsFolder(arguments.out), grade, threads);
}

int grade_share(const GradeArguments& arguments, const Course& course) {
  Share share;
  if (std::sscanf(arguments.share.c_str(), "%zu/%zu", &share.index, &share.count) != 2 ||
      share.index >= share.count) {
    throw std::runtime_error("--share takes I/N, where I is from 0 to N-1");
  }
  const ResultsFolder folder(arguments.out);
  ClassRecord record = folder.record();
  Conditions& conditions = record.conditions;
  const Backend backend = choose_backend(conditions.backend);
  if (backend.is_gpu() && conditions.card.empty())
    conditions.card = folder.claim_card(card_of(backend));
  if (conditions.card != card_of(backend)) {
    throw std::runtime_error("the class is timed on the " + conditions.card +
                             ", and this node has the " + card_of(backend) +
                             ". Ask for like nodes with --sbatch=--constraint=...");
  }
  const std::vector<DistinctAnswer> answers = ungraded_answers(record, folder, share);
  grade_here(arguments, course, backend,
             bubblewrap_sandbox({arguments.submissions, arguments.out, course.root}), answers,
             conditions);
  return ungraded_answers(record, folder, share).empty() ? 0 : 2;
}

void print_attention(const ClassRecord& record, const Assessment& assessment) {
  std::vector<std::string> review = record.strays;
  std::vector<std::string> notes;
  std::vector<std::string> likenesses;
  for (const Marks& marks : assessment.marks) {
    const std::string who = marks.identity.name + ": ";
    for (const std::string& reason : marks.review) review.push_back(who + reason);
    if (marks.standing == nullptr) continue;
    for (const std::string& note : marks.standing->student->notes) notes.push_back(who + note);
    for (const std::string& likeness : marks.standing->likenesses)
      likenesses.push_back(who + likeness);
  }
  for (const std::string& heading : assessment.ledger.own_columns) {
    if (maximum_in(heading)) continue;
    notes.push_back(fmt::format(
        "Your column {0} is kept, but not added up. For that, give its maximum: {0} (10)",
        heading));
  }
  if (!record.late_penalty.empty() && record.deadline.empty()) {
    notes.emplace_back("With no --deadline, only work that is marked late loses points");
  }
  print_list("Needs a human look", review, "summary.html");
  print_list("Notes", notes, "summary.html");
  print_list("The same code, but for names and comments", likenesses, "summary.html");
}

int conclude(const ClassRecord& record, const ResultsFolder& folder, const std::string& out) {
  Assessment assessment(record, folder);
  publish(record, folder, assessment);
  std::size_t waiting = 0;
  std::size_t unfinished = 0;
  std::size_t graded = 0;
  double sum = 0;
  for (const Marks& marks : assessment.marks) {
    if (marks.total && marks.contradiction.empty()) {
      ++graded;
      sum += *marks.total;
    } else {
      ++(marks.standing != nullptr && marks.standing->unfinished ? unfinished : waiting);
    }
  }
  print_attention(record, assessment);
  fmt::print("Graded {} of {}: mean {:.1f} of {:g} points, with speed {}.\n", with_commas(graded),
             counted(assessment.marks.size(), "student"), sum / std::max<std::size_t>(graded, 1),
             assessment.marks.at(0).maximum(),
             speed_basis_text(usual_basis(record.conditions), record.conditions));
  fmt::print("In {}: grades.csv, summary.html, feedback/ and results/\n", out);
  if (waiting > 0) {
    fmt::print(
        "No grade yet for {}. Put their files right or fill in their rows of grades.csv, then run "
        "this again.\n",
        counted(waiting, "student"));
  }
  if (unfinished > 0) {
    fmt::print(
        "The grader could not finish with {}, whose grades are blank. Run it again with the "
        "submissions to resume.\n",
        counted(unfinished, "student"));
  }
  return unfinished > 0 ? 2 : (waiting > 0 ? 1 : 0);
}

void announce(const ClassRecord& record, const ResultsFolder& folder, std::size_t answers) {
  fmt::print(stderr, "The class has {}, with {} still to grade on the {}\n",
             counted(record.students.size(), "student"), counted(answers, "distinct answer"),
             record.conditions.card.empty() ? record.conditions.backend : record.conditions.card);
  if (!folder.has_record()) return;
  std::set<std::string> present;
  for (const Student& student : record.students) present.insert(student.key());
  std::vector<std::string> gone;
  for (const Student& student : folder.record().students) {
    if (!present.contains(student.key())) gone.push_back(student.identity.name);
  }
  print_list("No longer in the class", gone);
}

void check_late_options(const GradeArguments& arguments) {
  if (!arguments.deadline.empty() && arguments.deadline != "none" &&
      !parse_moment(arguments.deadline)) {
    throw std::runtime_error("--deadline takes a time like \"2027-01-31 23:59\", or none");
  }
  if (!parse_penalty(arguments.late_penalty)) {
    throw std::runtime_error("--late-penalty takes a share like 20% or 10%/day");
  }
}

void take_late_options(const GradeArguments& arguments, ClassRecord& record) {
  if (!arguments.deadline.empty()) {
    const std::optional<Moment> deadline = parse_moment(arguments.deadline);
    record.deadline = deadline ? moment_text(*deadline) : "";
  }
  if (!arguments.late_penalty.empty()) record.late_penalty = arguments.late_penalty;
  if (!arguments.worksheet.empty()) take_times_from_worksheet(arguments.worksheet, record);
}

// Runs no code, so it needs neither a sandbox nor the card that the class was graded on.
int add_up_again(const GradeArguments& arguments) {
  if (arguments.replace || arguments.slurm || arguments.seed || !arguments.labs.empty()) {
    throw std::runtime_error("name the submissions to grade");
  }
  const ResultsFolder folder(arguments.out);
  ClassRecord record = folder.record();
  const Descriptor lock = folder.lock();
  secure_decisions(folder);
  take_late_options(arguments, record);
  folder.save(record);
  return conclude(record, folder, arguments.out);
}

std::vector<Selection> tasks_to_grade(const GradeArguments& arguments, const Course& course) {
  std::vector<std::string> names = arguments.labs;
  const ResultsFolder folder(arguments.out);
  if (names.empty() && !arguments.replace && folder.has_record()) {
    const std::vector<Selection> all = course.select("");
    for (const GradedTask& task : folder.record().tasks) {
      if (std::ranges::none_of(all,
                               [&](const Selection& one) { return one.task->name == task.name; })) {
        throw std::runtime_error(fmt::format(
            "{} was graded for {}/{}, which the course in {} lacks. Name its course with --course",
            arguments.out, task.lab, task.name, course.root.string()));
      }
      names.push_back(task.name + ".cu");
    }
  }
  return select_tasks(course, names);
}

int grade_class(GradeArguments arguments) {
  check_late_options(arguments);
  if (arguments.submissions.empty()) return add_up_again(arguments);
  const Course course = course_for_grading();
  if (!arguments.share.empty()) return grade_share(arguments, course);
  if (!fs::exists(arguments.submissions))
    throw std::runtime_error("there is no " + arguments.submissions);
  if (fs::exists(arguments.out) && fs::equivalent(arguments.submissions, arguments.out)) {
    throw std::runtime_error("--out must not be the folder of submissions itself");
  }
  if (arguments.slurm_options.array_size < 1) throw std::runtime_error("--array must be 1 or more");
  if (arguments.slurm && arguments.backend == "auto" &&
      asks_for_gpus(arguments.slurm_options.arguments)) {
    arguments.backend = "gpu";
  }
  const std::vector<Selection> selections = tasks_to_grade(arguments, course);
  const bool elsewhere = arguments.slurm && arguments.backend == "gpu";
  const Backend backend = elsewhere ? Backend{} : choose_backend(arguments.backend);
  const Confinement sandbox =
      arguments.slurm ? Confinement{}
                      : bubblewrap_sandbox({arguments.submissions, arguments.out, course.root});

  const ResultsFolder folder(arguments.out);
  const Descriptor lock = folder.lock();
  secure_decisions(folder);
  ClassRecord record =
      plan_class(arguments.submissions, course, selections,
                 settle_conditions(arguments, backend, folder), folder, arguments.replace);
  take_late_options(arguments, record);
  const std::vector<DistinctAnswer> answers = ungraded_answers(record, folder);
  announce(record, folder, answers.size());
  folder.save(record);
  if (!arguments.slurm) {
    grade_here(arguments, course, backend, sandbox, answers, record.conditions);
  } else if (!answers.empty()) {
    grade_on_slurm(
        {fs::read_symlink("/proc/self/exe"), "grade", fs::absolute(arguments.submissions), "--out",
         folder.root(), "--course", course.root, "--jobs", std::to_string(arguments.jobs)},
        record, folder, arguments.slurm_options);
    record = folder.record();
  }
  return conclude(record, folder, arguments.out);
}

}  // namespace

Subcommand grade_command() {
  const auto arguments = std::make_shared<GradeArguments>();
  return {
      "grade",
      "Grade a class; the same command resumes, regrades or adds students",
      {{"SUBMISSIONS",
        "A download from an LMS, or a folder for each student. Without it, only what you typed "
        "into grades.csv is taken in",
        &arguments->submissions},
       {"--out", "The folder for grades, feedback and the class summary", &arguments->out, true},
       labs_option(&arguments->labs),
       backend_option(&arguments->backend),
       {"--seed", "Use these inputs rather than private random ones", &arguments->seed},
       {"--replace", "Drop the students and files that are not in SUBMISSIONS",
        &arguments->replace},
       {"--deadline", "Such as \"2027-01-31 23:59\", or none", &arguments->deadline},
       {"--late-penalty", "The share of points that late work loses: 20%, or 10%/day",
        &arguments->late_penalty},
       {"--worksheet", "Moodle's grading worksheet, for the times of submission",
        &arguments->worksheet},
       {"--jobs", "Tasks to grade at once; by default one a core", &arguments->jobs},
       {"--slurm", "Run as a Slurm job array, and wait for it", &arguments->slurm},
       {"--array", "The most tasks in that array (16)", &arguments->slurm_options.array_size},
       {"--sbatch", "An option for sbatch, as in --sbatch=--time=30; may be repeated",
        &arguments->slurm_options.arguments},
       {.name = "--share",
        .help = "I/N: do one part of a run begun with --slurm, as its array's tasks do",
        .target = &arguments->share,
        .excludes = "--slurm"}},
      [arguments] { return grade_class(*arguments); }};
}

}  // namespace warplab
