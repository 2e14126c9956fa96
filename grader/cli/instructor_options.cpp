#include "cli/instructor_options.hpp"

#include <fmt/core.h>

#include "reports/terminal.hpp"

namespace warplab {

Option labs_option(std::vector<std::string>* labs) {
  return {"--lab", "Only these labs, such as 5, reduction or 1,2; by default all", labs};
}

void print_list(const std::string& heading, const std::vector<std::string>& lines,
                const std::string& rest_in) {
  constexpr std::size_t kMostLines = 30;
  if (lines.empty()) return;
  const std::size_t shown = rest_in.empty() ? lines.size() : std::min(lines.size(), kMostLines);
  fmt::print("{}:\n", heading);
  for (std::size_t i = 0; i < shown; ++i) fmt::print("  {}\n", printable(lines[i]));
  if (shown < lines.size()) fmt::print("  and {} more in {}\n", lines.size() - shown, rest_in);
}

}  // namespace warplab
