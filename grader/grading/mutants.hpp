// Edited solutions, which show whether a task's checks can tell wrong code from right.
#pragma once

#include "grading/grader.hpp"

namespace warplab {

// Beside a lab's solutions. Each task has a table there of edits, and why each changes no result.
inline constexpr const char* kHarmlessEditsFile = "harmless_edits.toml";

struct Mutant {
  Selection selection;
  std::string place;  // "solutions/05_reduction/fast_sum.cu:12"
  std::string edit;
  std::string source;
  std::string why_harmless;  // empty unless the file above lists the edit
};

// Throws when the file above is unsound, or lists an edit that the solution does not have.
std::vector<Mutant> mutants_of(const Selection& selection);

void keep_a_sample(std::vector<Mutant>& mutants, std::size_t count, std::uint64_t seed);

TaskResult grade_mutant(const Grader& grader, const Mutant& mutant);

}  // namespace warplab
