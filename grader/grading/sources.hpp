// Which of a student's files make up a task.
#pragma once

#include <vector>

#include "course/course.hpp"
#include "toolchain/compiler.hpp"

namespace warplab {

inline constexpr std::uintmax_t kMostSourceBytes = 1 << 20;

// As a compiler should see it, whatever line ends and encoding the editor used.
std::string source_text(const fs::path& file);

// The task's file, then every file under `work` that it includes, directly or not, named relative
// to `work`. Never a copy of the lab's interface. Empty when the task's file is missing.
// Throws std::length_error past the limits on size and number.
std::vector<InputFile> task_sources(const Selection& selection, const fs::path& work);

// The course's own interface for a lab and what that includes, named relative to labs/.
std::vector<InputFile> interface_files(const Lab& lab);

// `first` and every file under `root` that it includes in quotes, but for the file names left out.
std::vector<InputFile> with_included_files(const fs::path& root, const fs::path& first,
                                           const std::vector<std::string>& left_out = {});

}  // namespace warplab
