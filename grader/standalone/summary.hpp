// What `warplab run` says about a program, as terminal text and as JSON.
#pragma once

#include <string>

#include "reports/terminal.hpp"
#include "standalone/program.hpp"

namespace warplab {

// Counts for each kernel, the worst advice, then every finding and refusal.
std::string trace_summary(const Trace& trace, const TextStyle& style);

std::string run_json(const ProgramRun& run, const Backend& backend, bool is_built);

}  // namespace warplab
