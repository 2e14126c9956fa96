// What the emulator noticed, as terminal text with the source line shown.
#pragma once

#include <string>

#include "reports/terminal.hpp"
#include "trace/advice.hpp"
#include "trace/trace.hpp"

namespace warplab {

// Each text starts "file:line: " as a compiler's would, so editors link it, and ends in a newline.
// A path under the working directory is shown relative to it. A file that is gone is not quoted.
std::string finding_text(const Finding& finding, const TextStyle& style = {});
std::string unsupported_text(const Unsupported& unsupported, const TextStyle& style = {});
std::string advice_text(const Advice& advice, const TextStyle& style = {});

// "labs/05_reduction/fast_sum.cu:12"
std::string place_text(const SourceLine& where, const TextStyle& style = {});

}  // namespace warplab
