// What the commands share, and their list.
#include "cli/chosen_course.hpp"
#include "cli/command.hpp"
#include "toolchain/installation.hpp"

namespace warplab {
namespace {

void add_course_option(Subcommand& command) {
  for (Subcommand& inner : command.subcommands) add_course_option(inner);
  if (command.run)
    command.options.push_back({"--course",
                               "The course's folder; by default the nearest one with labs/",
                               &course_argument});
}

}  // namespace

Option backend_option(std::string* backend) {
  *backend = installation().default_backend;
  return {.name = "--backend",
          .help = "Where kernels run; auto takes a usable GPU if there is one",
          .target = backend,
          .choices = {"auto", "gpu", "emulator"}};
}

std::vector<Subcommand> all_commands() {
  std::vector<Subcommand> commands;
  // In the order of the help text: the student's loop, the instructor's jobs, the project's own.
  commands.push_back(list_command());
  commands.push_back(check_command());
  commands.push_back(run_command());
  commands.push_back(watch_command());
  commands.push_back(hint_command());
  commands.push_back(reset_command());
  commands.push_back(submit_command());
  commands.push_back(doctor_command());
  commands.push_back(handout_command());
  commands.push_back(grade_command());
  commands.push_back(replay_command());
  commands.push_back(export_command());
  commands.push_back(autograde_command());
  commands.push_back(calibrate_command());
  commands.push_back(new_command());
  commands.push_back(tiers_command());
  commands.push_back(validate_command());
  for (Subcommand& command : commands) add_course_option(command);
  commands.push_back(test_command());
  commands.push_back(bench_command());
  return commands;
}

}  // namespace warplab
