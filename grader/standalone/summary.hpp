// What `warplab run` says about a program, as terminal text and as JSON.
#pragma once

#include <string>

#include "reports/terminal.hpp"
#include "standalone/program.hpp"

namespace warplab {

// Memory that is left for the exit to free is no finding in a program of one's own.
std::vector<Finding> take_leaks(Trace& trace);
// One line, or none.
std::string leak_note(const std::vector<Finding>& leaks, const TextStyle& style);

// Counts for each kernel, the worst advice, then every finding and refusal.
std::string trace_summary(const Trace& trace, const TextStyle& style);

std::string run_json(const ProgramRun& run, const std::vector<Finding>& leaks,
                     const Backend& backend, bool is_built);

}  // namespace warplab
