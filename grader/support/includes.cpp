#include "support/includes.hpp"

#include <chrono>
#include <set>

#include "support/text.hpp"

namespace warplab {
namespace {

void add_digests(const fs::path& file, const std::vector<fs::path>& roots, std::set<fs::path>& seen,
                 std::string& digests) {
  std::error_code unusable;
  if (!fs::is_regular_file(file, unusable) || !seen.insert(fs::canonical(file)).second) return;
  const std::string text = read_file(file);
  digests += short_hash(text);
  for (const std::string_view line : split_lines(text)) {
    const std::size_t hash = line.find('#');
    if (hash == std::string_view::npos) continue;
    const std::string_view directive = trim(line.substr(hash + 1));
    if (!directive.starts_with("include")) continue;
    const std::size_t open = directive.find_first_of("\"<");
    if (open == std::string_view::npos) {
      // A macro names the file, so no earlier build can be trusted.
      digests += std::to_string(std::chrono::system_clock::now().time_since_epoch().count());
      continue;
    }
    const std::string_view rest = directive.substr(open + 1);
    const fs::path name = rest.substr(0, rest.find_first_of("\">"));
    add_digests(file.parent_path() / name, roots, seen, digests);
    for (const fs::path& root : roots) add_digests(root / name, roots, seen, digests);
  }
}

}  // namespace

std::string digest_with_includes(const fs::path& file, const std::vector<fs::path>& roots) {
  std::set<fs::path> seen;
  std::string digests;
  add_digests(file, roots, seen, digests);
  return short_hash(digests);
}

}  // namespace warplab
