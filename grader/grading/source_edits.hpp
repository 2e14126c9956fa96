// Mechanical edits of a CUDA source, each of the kind that students make by mistake.
#pragma once

#include <string>
#include <vector>

namespace warplab {

struct SourceEdit {
  int line = 0;
  std::string description;  // "drop the test `i < n`"; no two of one source are the same
  std::string source;       // all of it, edited
};

// Each one drops a barrier or a test of bounds, narrows an index, caps a grid, turns < into <=, or
// skips the work above some size. The source must have spaces around its comparisons, which is how
// they are told from a template's brackets. Some edits may not compile.
std::vector<SourceEdit> mechanical_edits(const std::string& source);

}  // namespace warplab
