#include "cli/chosen_course.hpp"

#include <stdexcept>

#include "toolchain/installation.hpp"

namespace warplab {

fs::path chosen_course_root() {
  const fs::path& own = installation().course_root;
  if (!course_argument.empty() && !fs::is_directory(fs::path(course_argument) / "labs"))
    throw std::runtime_error("--course takes a folder with labs/ in it, and " + course_argument +
                             " has none");
  const fs::path root = course_argument.empty() ? nearest_course(fs::current_path()).value_or(own)
                                                : fs::canonical(course_argument);
  return fs::equivalent(root, own) ? own : root;
}

Course course_for_grading() {
  const fs::path root = chosen_course_root();
  if (course_argument.empty() && root != installation().course_root && is_handout(root)) {
    throw std::runtime_error(root.string() +
                             " is a handout, whose checks a student may have changed. "
                             "Name your course with --course");
  }
  return load_course(root);
}

}  // namespace warplab
