#include "reports/findings_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

namespace warplab {
namespace {

constexpr std::size_t kLongestQuote = 200;

// A program's own text must not move the cursor or recolour the terminal.
std::string without_controls(std::string text) {
  std::replace_if(
      text.begin(), text.end(), [](unsigned char c) { return c < ' ' || c == 0x7f; }, ' ');
  return text;
}

std::string place_text(const SourceLine& where) {
  std::error_code no_directory;
  const std::filesystem::path path = std::filesystem::path(where.file).lexically_normal();
  const auto relative = path.lexically_relative(std::filesystem::current_path(no_directory));
  const bool is_below = !relative.empty() && *relative.begin() != "..";
  const std::string shown = without_controls(is_below ? relative : path);
  return where.line > 0 ? fmt::format("{}:{}", shown, where.line) : shown;
}

std::string heading_text(const SourceLine& where, std::string_view kind, const std::string& text) {
  return fmt::format("{}{}{}: {}\n", place_text(where), where.file.empty() ? "" : ": ", kind,
                     without_controls(text));
}

std::string quoted_line(const SourceLine& where) {
  std::error_code missing;
  if (where.line <= 0 || !std::filesystem::is_regular_file(where.file, missing)) return "";
  std::ifstream file(where.file);
  std::string text;
  for (int line = 0; line < where.line; ++line) {
    if (!std::getline(file, text)) return "";
  }
  text = without_controls(text);
  text.erase(text.find_last_not_of(' ') + 1);
  text.erase(0, text.find_first_not_of(' '));
  if (text.size() > kLongestQuote) text.replace(kLongestQuote, std::string::npos, " ...");
  return fmt::format("{:>6} | {}\n", where.line, text);
}

}  // namespace

std::string finding_text(const Finding& finding) {
  const SourceLine here{finding.file, finding.line};
  std::string text = heading_text(here, without_controls(finding.kind), finding.message);
  text += quoted_line(here);
  if (finding.other.line > 0 && finding.other != here) {
    const char* role = finding.kind == "race"             ? "The other access is at"
                       : finding.kind == "use-after-free" ? "Freed at"
                                                          : "See also";
    text += fmt::format("  {} {}\n{}", role, place_text(finding.other), quoted_line(finding.other));
  }
  if (!finding.cause.empty()) text += fmt::format("  {}\n", without_controls(finding.cause));
  return text;
}

std::string unsupported_text(const Unsupported& unsupported) {
  const SourceLine here{unsupported.file, unsupported.line};
  return heading_text(here, "unsupported", "the emulator cannot run " + unsupported.feature) +
         quoted_line(here);
}

std::string advice_text(const Advice& advice) {
  const SourceLine here{advice.file, advice.line};
  return heading_text(here, "advice", advice.message) + quoted_line(here);
}

}  // namespace warplab
