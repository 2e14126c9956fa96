// Puts a class's grades into the instructor's own export.
#pragma once

#include "classroom/gradebook/formats.hpp"
#include "classroom/gradebook/grades_file.hpp"

namespace warplab {

struct FillOptions {
  std::string column;
  double max_points = 0;  // of the grades
  bool scale = false;     // to the assignment's maximum; without it, a different one is an error
};

struct FilledGradebook {
  std::string text;
  std::string column;
  int filled = 0;
  std::vector<std::string> not_entered;    // each a student and the reason
  std::vector<std::string> replaced;       // each a student and the grade that was there
  std::vector<std::string> no_submission;  // whose cells are as they were
};

FilledGradebook fill_gradebook(const GradebookFormat& format, const fs::path& file,
                               const std::vector<Grade>& grades, const FillOptions& options);

}  // namespace warplab
