// grades.csv, read back with whatever the instructor has corrected in it.
#pragma once

#include <optional>
#include <vector>

#include "classroom/intake/naming.hpp"
#include "support/files.hpp"

namespace warplab {

struct Grade {
  Identity student;
  std::optional<double> points;  // nothing for a blank
};

// Of one of `labs`, or the totals when `lab` is empty. Throws when a total is not its labs' sum.
std::vector<Grade> read_grades(const fs::path& file, const std::vector<std::string>& labs,
                               const std::string& lab);

}  // namespace warplab
