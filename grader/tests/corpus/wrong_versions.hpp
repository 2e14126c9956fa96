// The wrong submissions: small edits of right ones, each with the diagnosis that it must get.
//
//   [no_barrier]                        in wrong/NN_topic.toml
//   base = "transpose/padded_tile"      in right/
//   edits = [["old", "new"]]            in order; each old text must occur once
//   finding = "race"                    its kind, with
//   at = "text"                           a text on the line that it must name
//   and_at = "text"                       and, if given, one on its other line
//   failure = "unwritten"               or a failed case's topic
//   status = "not-allowed"              or the task's status, if it does not get to run
//   says = "text"                       if given, a text in that failure or explanation
//   points = 16                         what it still earns, if that is not 0
#pragma once

#include <string>
#include <vector>

#include "course/course.hpp"

namespace warplab {

struct WrongVersion {
  std::string name;  // "transpose/no_barrier"
  Selection selection;
  std::string source;
  std::string finding;
  int line = 0;
  int other_line = 0;
  std::string failure;
  std::string status;
  std::string says;
  int points = 0;
};

std::vector<WrongVersion> wrong_versions(const Course& course);

}  // namespace warplab
