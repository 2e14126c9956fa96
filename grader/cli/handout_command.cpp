// warplab handout: writes the students' repository.
#include <fmt/core.h>

#include <memory>

#include "classroom/handout/handout.hpp"
#include "classroom/run/planning.hpp"
#include "cli/instructor_options.hpp"
#include "toolchain/installation.hpp"

namespace warplab {

Subcommand handout_command() {
  struct Arguments {
    std::string folder;
    std::vector<std::string> labs;
  };
  const auto arguments = std::make_shared<Arguments>();
  return {
      "handout",
      "Write the students' repository, which holds no solution",
      {{"DIR", "A new or empty folder", &arguments->folder, true}, labs_option(&arguments->labs)},
      [arguments] {
        const Course course = load_course(installation().course_root);
        write_handout(handout_files(course, select_tasks(course, arguments->labs)),
                      arguments->folder);
        fmt::print("Wrote the handout to {}. Students start there with ./warplab list\n",
                   arguments->folder);
        return 0;
      }};
}

}  // namespace warplab
