// warplab grade: grades a class.
#include <fmt/core.h>

#include <algorithm>
#include <memory>

#include "classroom/run/jobs.hpp"
#include "classroom/run/planning.hpp"
#include "classroom/run/publishing.hpp"
#include "classroom/run/slurm.hpp"
#include "classroom/sandbox/sandbox.hpp"
#include "cli/instructor_jobs.hpp"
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
                const Confinement& sandbox, const std::vector<ClassJob>& jobs,
                const Conditions& conditions) {
  if (jobs.empty()) return;
  constexpr int kMegabytesToCompile = 1024;  // a file with Thrust takes most of that
  const std::size_t affordable = std::max(1, usable_megabytes() / kMegabytesToCompile);
  const std::size_t threads =
      arguments.jobs > 0 ? arguments.jobs : std::min(usable_cores(), affordable);
  const std::size_t cores_each =
      std::max<std::size_t>(1, usable_cores() / std::min(threads, jobs.size()));
  const Grader grader({.backend = backend,
                       .seed = conditions.seed,
                       .cache = default_cache_folder(),
                       .confine = sandbox,
                       .emulator_threads = static_cast<int>(cores_each)});
  const auto grade = [&](const GradedTask& task, const fs::path& work) {
    return grader.grade(course.select(task.name + ".cu").front(), work);
  };
  grade_jobs(jobs, conditions, ResultsFolder(arguments.out), grade, threads);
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
  const std::vector<ClassJob> jobs = unfinished_jobs(record, folder, share);
  grade_here(arguments, course, backend, bubblewrap_sandbox({arguments.submissions, arguments.out}),
             jobs, conditions);
  return unfinished_jobs(record, folder, share).empty() ? 0 : 2;
}

void print_attention(const ClassRecord& record, const std::vector<Standing>& standings) {
  std::vector<std::string> review;
  std::vector<std::string> notes;
  for (const Standing& standing : standings) {
    const std::string who = standing.student->identity.name + ": ";
    for (const std::string& reason : standing.review) review.push_back(who + reason);
    for (const std::string& note : standing.student->notes) notes.push_back(who + note);
  }
  review.insert(review.begin(), record.strays.begin(), record.strays.end());
  print_list("Needs a human look", review, "summary.html");
  print_list("Notes", notes, "summary.html");
}

int conclude(const ClassRecord& record, const ResultsFolder& folder, const std::string& out) {
  const Published published = publish(record, folder);
  std::size_t held = 0;
  std::size_t unfinished = 0;
  std::size_t graded = 0;
  double sum = 0;
  for (const Standing& standing : published.standings) {
    held += standing.held ? 1 : 0;
    unfinished += standing.unfinished ? 1 : 0;
    graded += standing.points(record) ? 1 : 0;
    sum += standing.points(record).value_or(0);
  }
  print_attention(record, published.standings);
  fmt::print("Graded {} of {}: mean {:.1f} of {} points, with speed {}.\n", graded,
             counted(record.students.size(), "student"), sum / std::max<std::size_t>(graded, 1),
             max_points_of(record),
             speed_basis_text(usual_basis(record.conditions), record.conditions));
  fmt::print("In {}: grades.csv, summary.html, feedback/ and results/\n", out);
  if (!published.edited_grades.empty()) {
    fmt::print("grades.csv had been edited. That version is now {}\n",
               published.edited_grades.filename().string());
  }
  if (held > 0) {
    fmt::print(
        "No grade yet for {}. Put their files right and run this again, or fill in their "
        "blanks in grades.csv.\n",
        counted(held, "student"));
  }
  if (unfinished > 0) {
    fmt::print(
        "The grader could not finish with {}, whose grades are blank. The same command "
        "resumes.\n",
        counted(unfinished, "student"));
  }
  return unfinished > 0 ? 2 : (held > 0 ? 1 : 0);
}

void announce(const ClassRecord& record, const ResultsFolder& folder, std::size_t jobs) {
  fmt::print(stderr, "Found {}, with {} still to grade on the {}\n",
             counted(record.students.size(), "student"), counted(jobs, "distinct answer"),
             record.conditions.card.empty() ? record.conditions.backend : record.conditions.card);
  if (!folder.has_record()) return;
  std::set<std::string> present;
  for (const Student& student : record.students) present.insert(student.identity.name);
  std::vector<std::string> gone;
  for (const Student& student : folder.record().students) {
    if (!present.contains(student.identity.name)) gone.push_back(student.identity.name);
  }
  print_list("In the last run, but not in these submissions or the new grades.csv", gone);
}

int grade_class(const GradeArguments& arguments) {
  const Course course = load_course(installation().course_root);
  if (!arguments.share.empty()) return grade_share(arguments, course);
  if (!fs::exists(arguments.submissions))
    throw std::runtime_error("there is no " + arguments.submissions);
  if (fs::exists(arguments.out) && fs::equivalent(arguments.submissions, arguments.out)) {
    throw std::runtime_error("--out must not be the folder of submissions itself");
  }
  if (arguments.slurm_options.array_size < 1) throw std::runtime_error("--array must be 1 or more");
  const std::vector<Selection> selections = select_tasks(course, arguments.labs);
  const bool elsewhere = arguments.slurm && arguments.backend == "gpu";
  const Backend backend = elsewhere ? Backend{} : choose_backend(arguments.backend);
  const Confinement sandbox =
      arguments.slurm ? Confinement{} : bubblewrap_sandbox({arguments.submissions, arguments.out});

  const ResultsFolder folder(arguments.out);
  const Descriptor lock = folder.lock();
  ClassRecord record = plan_class(arguments.submissions, course, selections,
                                  settle_conditions(arguments, backend, folder), folder);
  const std::vector<ClassJob> jobs = unfinished_jobs(record, folder);
  announce(record, folder, jobs.size());
  folder.save(record);
  if (!arguments.slurm) {
    grade_here(arguments, course, backend, sandbox, jobs, record.conditions);
  } else if (!jobs.empty()) {
    grade_on_slurm(
        {fs::read_symlink("/proc/self/exe"), "grade", fs::absolute(arguments.submissions), "--out",
         folder.root(), "--jobs", std::to_string(arguments.jobs)},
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
      "Grade a class; the same command resumes, or regrades what has changed",
      {{"SUBMISSIONS",
        "A folder or archive: a download from Canvas or Moodle, or a folder a student",
        &arguments->submissions, true},
       {"--out", "The folder for grades, feedback and the class summary", &arguments->out, true},
       labs_option(&arguments->labs),
       backend_option(&arguments->backend),
       {"--seed", "Use these inputs rather than private random ones", &arguments->seed},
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
