// Turns a trace's counts and estimates into advice on speed.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "trace/trace.hpp"

namespace warplab {

struct Advice {
  Topic topic;
  std::string file;
  int line = 0;  // 0 for advice on the whole program
  std::string message;
};

// Each line's counts over all launches, with the sample requests of its costliest launch.
std::map<SourceLine, LineCounts> totals_by_line(const Trace& trace);

// Worst first, at most one piece per topic and line. Empty where nothing is worth changing.
std::vector<Advice> advise(const Trace& trace);

// For a timed call that should be faster: a piece for each part of its time that could go, the
// largest first.
std::vector<Advice> advise_on_call(const Trace& trace);

}  // namespace warplab
