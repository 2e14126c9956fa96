// Everything in a folder or an archive, with the archives inside it opened like folders.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "support/files.hpp"

namespace warplab {

struct HandedIn {
  std::string name;  // "lab5/ana.zip/labs/05_reduction/fast_sum.cu"
  bool folder = false;
  std::string stored;        // where a source file can be read; empty for anything else
  std::string problem;       // completes a sentence that starts with the name
  std::uint64_t upload = 0;  // the LMS's number for the file, which is higher for a later one
};

// In an export of submissions, it says who handed in each.
inline constexpr std::string_view kGradescopeList = "submission_metadata.yml";

bool is_source(const fs::path& name);      // by its extension
bool may_hold_code(const fs::path& name);  // also "fast_sum.cu.txt"
// How many hidden folders and build folders it lies in.
int side_folders_above(const fs::path& name);

// For each archive inside the download, with those inside it.
struct ArchiveLimits {
  std::uint64_t bytes = 1 << 30;  // that have to be unpacked
  std::uint64_t entries = 100'000;
  int depth = 3;
};

// Sources from archives are kept in `staging`. Links are never followed, and `ignored` is not
// entered. Throws when `download` itself cannot be read to its end, since students would be lost.
std::vector<HandedIn> take_inventory(const fs::path& download, const fs::path& staging,
                                     const fs::path& ignored = {},
                                     const ArchiveLimits& limits = {});

}  // namespace warplab
