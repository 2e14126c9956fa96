// Puts a class's grades into the instructor's own export.
#pragma once

#include "classroom/gradebook/formats.hpp"
#include "classroom/intake/naming.hpp"

namespace warplab {

struct Grade {
  Identity student;
  std::optional<double> points;  // nothing for a blank
  std::string comment;           // plain text
};

struct FillOptions {
  std::string column;
  double max_points = 0;  // of the grades
  bool scale = false;     // to the assignment's maximum; without it, a different one is an error
  std::string groups;     // a file that lists each group's members
};

struct FilledGradebook {
  std::string text;
  std::string column;
  int filled = 0;
  std::map<std::size_t, Identity> entered;  // by the grade's index: the first row that got it
  std::vector<std::string> not_entered;     // each a student and the reason
  std::vector<std::string> replaced;        // each a student and the grade that was there
  std::vector<std::string> no_submission;   // whose cells are as they were
};

FilledGradebook fill_gradebook(const GradebookFormat& format, const fs::path& file,
                               const std::vector<Grade>& grades, const FillOptions& options);

}  // namespace warplab
