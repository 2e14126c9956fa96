#include "reports/findings_text.hpp"

#include <fmt/core.h>

#include "reports/wording.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

constexpr std::size_t kLongestQuote = 200;

std::string heading_text(const SourceLine& where, Ink ink, std::string_view kind,
                         const std::string& text, const TextStyle& style) {
  const std::string place =
      where.file.empty() ? "" : style.paint(Ink::kBold, place_text(where, style) + ":") + " ";
  return fmt::format("{}{} {}\n", place, style.paint(ink, printable(kind) + ":"), printable(text));
}

std::string quoted_line(const SourceLine& where, const TextStyle& style) {
  const std::optional<SourceFile> source =
      style.sources != nullptr ? find_source(*style.sources, where.file) : load_source(where.file);
  if (!source) return "";
  const std::vector<std::string_view> lines = split_lines(source->text);
  if (where.line <= 0 || static_cast<std::size_t>(where.line) > lines.size()) return "";
  return fmt::format("{} {}\n", style.paint(Ink::kDim, fmt::format("{:>6} |", where.line)),
                     shortened(printable(trim(lines[where.line - 1])), kLongestQuote));
}

}  // namespace

std::string place_text(const SourceLine& where, const TextStyle& style) {
  std::error_code no_directory;
  const fs::path path = (fs::path(style.work) / where.file).lexically_normal();
  const fs::path relative = path.lexically_relative(fs::current_path(no_directory));
  const bool is_below = !relative.empty() && *relative.begin() != "..";
  const std::string shown = printable((is_below ? relative : path).string());
  return where.line > 0 ? fmt::format("{}:{}", shown, where.line) : shown;
}

std::string finding_text(const Finding& finding, const TextStyle& style) {
  const SourceLine here{finding.file, finding.line};
  std::string text = heading_text(here, Ink::kRed, finding.kind.text(), finding.message, style);
  text += quoted_line(here, style);
  if (finding.other.line > 0 && finding.other != here) {
    text += fmt::format("  {} {}\n{}", other_line_role(finding), place_text(finding.other, style),
                        quoted_line(finding.other, style));
  }
  if (!finding.cause.empty()) text += fmt::format("  {}\n", printable(finding.cause));
  return text;
}

std::string unsupported_text(const Unsupported& unsupported, const TextStyle& style) {
  const SourceLine here{unsupported.file, unsupported.line};
  return heading_text(here, Ink::kYellow, "unsupported",
                      "the emulator cannot run " + unsupported.feature, style) +
         quoted_line(here, style);
}

std::string advice_text(const Advice& advice, const TextStyle& style) {
  const SourceLine here{advice.file, advice.line};
  return heading_text(here, Ink::kYellow, "advice", advice.message, style) +
         quoted_line(here, style);
}

}  // namespace warplab
