// Whose each file in a download is.
#pragma once

#include "classroom/intake/inventory.hpp"
#include "classroom/intake/naming.hpp"
#include "course/course.hpp"

namespace warplab {

struct Submission {
  Identity owner;
  std::vector<HandedIn> items;  // named as the student named them
};

struct Submissions {
  std::vector<Submission> students;  // by name
  std::vector<std::string> strays;   // a sentence for each thing that is nobody's
};

// `download_name` names the student when the download is just one person's work.
Submissions sort_by_student(std::vector<HandedIn> inventory, const Course& course,
                            const std::string& download_name);

// Whether the name is some task's file, give or take letter case and a copy's number.
bool is_task_file(const Course& course, const fs::path& name);

}  // namespace warplab
