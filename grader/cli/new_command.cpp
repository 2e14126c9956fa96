// warplab new: writes a lab that works.
#include <fmt/core.h>

#include <memory>

#include "cli/student_loop.hpp"
#include "course/new_lab.hpp"

namespace warplab {
namespace {

int add_lab(const std::string& name) {
  const fs::path here = fs::current_path();
  const fs::path root = course_argument.empty()
                            ? nearest_course(here).value_or(here)
                            : fs::weakly_canonical(fs::absolute(course_argument));
  if (is_handout(root))
    throw std::runtime_error(root.string() +
                             " is a handout. Add the lab to the course that it came from");
  for (const fs::path& file : write_new_lab(root, name))
    fmt::print("Wrote {}\n", fs::proximate(file).string());
  fmt::print("It multiplies a vector by a number. Change it into your lab, and prove it: {}\n",
             typed_command("validate " + name));
  return 0;
}

}  // namespace

Subcommand new_command() {
  const auto name = std::make_shared<std::string>();
  return {"new",
          "Write a small lab that works, for you to change",
          {{"NN_topic", "The lab's folder, such as 11_stencil", name.get(), true}},
          [name] { return add_lab(*name); }};
}

}  // namespace warplab
