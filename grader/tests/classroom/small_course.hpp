// A course and downloads for the classroom's tests, which need no compiler.
#pragma once

#include <map>

#include "course/course.hpp"
#include "support/zip.hpp"

namespace warplab {

using Files = std::map<std::string, std::string>;

inline void write_files(const fs::path& folder, const Files& files) {
  for (const auto& [name, contents] : files) write_scratch_file(folder / name, contents);
}

inline std::string zipped(const Files& files) {
  std::vector<ZipEntry> entries;
  for (const auto& [name, contents] : files) entries.push_back({name, contents});
  const TemporaryFolder folder;
  write_zip(folder.path() / "zip", entries);
  return read_file(folder.path() / "zip");
}

inline Course write_small_course(const fs::path& root) {
  const auto task = [](const std::string& name) {
    return "[[task]]\nname = '" + name + "'\ntitle = 'T'\npoints = 50\n";
  };
  write_files(root / "labs", {{"check.cuh", "course"},
                              {"01_add/lab.toml", "title = 'A'\n" + task("add") + task("link")},
                              {"01_add/add.cuh", "void add(int n);"},
                              {"01_add/add.cu", "void add(int n) {\n// TODO\n}\n"},
                              {"01_add/link.cu", "// TODO\n"},
                              {"02_sum/lab.toml", "title = 'S'\n" + task("fast_sum")},
                              {"02_sum/sum.cuh", "#include \"../check.cuh\"\nvoid fast_sum();"},
                              {"02_sum/README.md", "course"},
                              {"02_sum/fast_sum.cu", "void fast_sum() {\n// TODO\n}\n"}});
  return load_course(root);
}

}  // namespace warplab
