#include "reports/compile_errors.hpp"

#include <algorithm>
#include <charconv>
#include <utility>

#include "reports/terminal.hpp"
#include "reports/wording.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

constexpr std::size_t kLongestError = 400;
constexpr auto kNowhere = std::string_view::npos;

int leading_number(std::string_view text) {
  int number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

// nvcc writes "file(12)" and "at line 12 of file"; g++ and ld write "file:12".
SourceLine own_line_in(std::string_view text, const std::vector<SourceFile>& sources) {
  for (const SourceFile& source : sources) {
    const std::size_t at = text.find(source.path);
    if (at == kNowhere) continue;
    const std::string_view after = text.substr(at + source.path.size());
    const std::size_t words = text.rfind("at line ", at);
    int line = 0;
    if (after.starts_with('(') || after.starts_with(':')) line = leading_number(after.substr(1));
    if (line == 0 && words != kNowhere) line = leading_number(text.substr(words + 8));
    if (line > 0) return {source.path, line};
  }
  return {};
}

// Thrust's names all pass through a namespace such as THRUST_300001_SM_800_NS.
std::string readable(std::string_view message) {
  std::string text(message);
  for (std::size_t at = 0; (at = text.find("::THRUST_", at)) != kNowhere;) {
    text.erase(at, text.find("::", at + 2) - at);
  }
  return shortened(text, kLongestError);
}

struct Diagnostic {
  std::string_view place;
  std::string_view message;  // empty when the line is no diagnostic
  bool is_error = false;
};

Diagnostic read_diagnostic(std::string_view line) {
  if (line.starts_with(' ') || line.starts_with("collect2")) return {};
  if (const std::size_t at = line.find("undefined reference"); at != kNowhere) {
    return {line.substr(0, at), line.substr(at), true};
  }
  for (const std::string_view mark :
       {": warning", ": error", ": fatal error", ": catastrophic error", " error  ", " fatal  "}) {
    const std::size_t at = line.find(mark);
    const std::size_t colon = at == kNowhere ? kNowhere : line.find(':', at + 1);
    if (colon == kNowhere) continue;
    return {line.substr(0, at), trim(line.substr(colon + 1)), mark != ": warning"};
  }
  return {};
}

}  // namespace

std::vector<Finding> compile_errors(std::string_view output,
                                    const std::vector<SourceFile>& sources) {
  std::vector<Finding> errors;
  bool awaits_place = false;
  SourceLine lead_up;  // g++ gives the way into a library before the error, and nvcc after it
  for (const std::string_view line : split_lines(output)) {
    const Diagnostic diagnostic = read_diagnostic(line);
    if (diagnostic.message.empty()) {
      const SourceLine own = own_line_in(line, sources);
      if (own.line == 0 || line.find(": note") != kNowhere) continue;
      if (!line.starts_with(' ') || line.find(" from ") != kNowhere) {
        lead_up = own;
      } else if (std::exchange(awaits_place, false)) {
        errors.back().file = own.file;
        errors.back().line = own.line;
      }
      continue;
    }
    SourceLine own = own_line_in(diagnostic.place, sources);
    const bool is_elsewhere = own.line == 0;
    if (is_elsewhere) own = lead_up;
    lead_up = {};
    awaits_place = diagnostic.is_error && own.line == 0;
    if (!diagnostic.is_error) continue;
    errors.push_back({"error", own.file, own.line, readable(diagnostic.message)});
    if (is_elsewhere) {
      errors.back().cause = "Reported by " + shortened(diagnostic.place, kLongestError);
    }
  }
  std::vector<Finding> distinct;
  for (const Finding& error : errors) {
    const auto same = [&](const Finding& other) {
      return other.file == error.file && other.line == error.line &&
             (error.line > 0 || other.message == error.message);
    };
    if (std::none_of(distinct.begin(), distinct.end(), same)) distinct.push_back(error);
  }
  return distinct;
}

}  // namespace warplab
