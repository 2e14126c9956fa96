// warplab handout: writes the students' repository, or brings it up to date.
#include <fmt/core.h>

#include <algorithm>
#include <memory>

#include "classroom/handout/handout.hpp"
#include "classroom/handout/release.hpp"
#include "classroom/run/planning.hpp"
#include "cli/chosen_course.hpp"
#include "cli/instructor_options.hpp"
#include "reports/wording.hpp"

namespace warplab {
namespace {

struct HandoutArguments {
  std::string folder;
  std::vector<std::string> labs;
  bool update = false;
};

int bring_up_to_date(const Course& course, HandoutArguments arguments) {
  const std::vector<std::string> published = published_labs(arguments.folder);
  if (fs::exists(arguments.folder) && fs::equivalent(arguments.folder, course.root))
    throw std::runtime_error("a handout cannot update itself. Name your course with --course");
  std::vector<std::string> left_alone;
  for (const std::string& lab : published) {
    if (!std::ranges::contains(course.labs, lab, &Lab::name)) {
      left_alone.push_back(lab);
    } else if (!arguments.labs.empty()) {
      arguments.labs.push_back(lab);
    }
  }
  const std::vector<Selection> selections = select_tasks(course, arguments.labs);
  std::vector<std::string> added;
  for (const Lab& lab : course.labs) {
    if (std::ranges::contains(selections, &lab, &Selection::lab) &&
        !std::ranges::contains(published, lab.name))
      added.push_back(lab.name);
  }
  const HandoutChanges changes =
      update_handout(handout_files(course, selections), arguments.folder);
  print_list("New labs", added);
  print_list("Replaced, with the old text kept in " + changes.backups.string(), changes.replaced);
  print_list(
      "Not replaced, since students work in them. `./warplab reset TASK` gives the new skeleton",
      changes.kept_skeletons);
  print_list("Left as they are, since the course no longer has them", left_alone);
  if (added.empty() && changes.replaced.empty() && changes.in_the_grader == 0) {
    fmt::print("{} is up to date.\n", arguments.folder);
  } else {
    fmt::print("{} of the grader changed. Commit and push {}. Students then run git pull.\n",
               counted(changes.in_the_grader, "file"), arguments.folder);
  }
  return 0;
}

int hand_out(const HandoutArguments& arguments) {
  const Course course = course_for_grading();
  if (arguments.update) return bring_up_to_date(course, arguments);
  write_handout(handout_files(course, select_tasks(course, arguments.labs)), arguments.folder);
  fmt::print("Wrote the handout to {}. Students start there with ./warplab list\n",
             arguments.folder);
  return 0;
}

}  // namespace

Subcommand handout_command() {
  const auto arguments = std::make_shared<HandoutArguments>();
  return {"handout",
          "Write the students' repository, which holds no solution",
          {{"DIR", "A new or empty folder", &arguments->folder, true},
           labs_option(&arguments->labs),
           {"--update", "DIR is a handout: add the labs to it, and mend those that it has",
            &arguments->update}},
          [arguments] { return hand_out(*arguments); }};
}

}  // namespace warplab
