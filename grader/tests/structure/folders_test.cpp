// A folder may include only itself and the folders before it.
#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "support/text.hpp"
#include "toolchain/installation.hpp"

namespace warplab {
namespace {

const std::vector<std::string> kFolders{"support",
                                        "toolchain",
                                        "trace",
                                        "estimate",
                                        "host",
                                        "emulator/ptx",
                                        "emulator/memory",
                                        "emulator/native",
                                        "emulator/program",
                                        "emulator/execution",
                                        "emulator/instructions",
                                        "emulator/observers",
                                        "emulator/launch",
                                        "emulator/order",
                                        "emulator/runtime",
                                        "worker",
                                        "harness",
                                        "checks",
                                        "course",
                                        "grading",
                                        "reports",
                                        "student",
                                        "classroom",
                                        "standalone",
                                        "cli",
                                        "benchmarks",
                                        "tests"};

// Past the end for a file in none of them.
std::size_t rank_of(std::string_view file) {
  const auto holds = [&](const std::string& folder) { return file.starts_with(folder + '/'); };
  return std::ranges::find_if(kFolders, holds) - kFolders.begin();
}

TEST(Folders, IncludeOnlyThoseBeforeThem) {
  const fs::path root = installation().course_root / "grader";
  constexpr std::string_view kInclude = "#include \"";
  std::set<std::size_t> seen;
  for (const fs::path& path : fs::recursive_directory_iterator(root)) {
    if (path.extension() != ".cpp" && path.extension() != ".hpp") continue;
    const std::string file = path.lexically_relative(root);
    ASSERT_LT(rank_of(file), kFolders.size()) << file << " is in no folder of the list";
    seen.insert(rank_of(file));
    const std::string text = read_file(path);
    for (std::string_view line : split_lines(text)) {
      if (!line.starts_with(kInclude)) continue;
      line.remove_prefix(kInclude.size());
      const fs::path name = line.substr(0, line.find('"'));
      const fs::path beside = (path.parent_path() / name).lexically_normal();
      const fs::path included = fs::exists(beside) ? beside : root / name;
      if (!fs::exists(included)) continue;  // a lab's header, or one that the build makes
      EXPECT_LE(rank_of(included.lexically_relative(root).string()), rank_of(file))
          << file << " includes " << name;
    }
  }
  EXPECT_EQ(seen.size(), kFolders.size()) << "a folder of the list is gone";
}

}  // namespace
}  // namespace warplab
