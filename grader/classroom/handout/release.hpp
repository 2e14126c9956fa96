// Writes a handout to a folder, new or already published.
#pragma once

#include <vector>

#include "support/files.hpp"
#include "support/zip.hpp"

namespace warplab {

// Throws unless `folder` is new, empty or a fresh git repository.
void write_handout(const std::vector<ZipEntry>& files, const fs::path& folder);

// The names of the labs that a handout has. Throws if the folder is neither one nor empty.
std::vector<std::string> published_labs(const fs::path& folder);

struct HandoutChanges {
  std::vector<std::string> replaced;  // outside the grader
  std::size_t in_the_grader = 0;
  std::vector<std::string> kept_skeletons;  // that differ from the course's
  fs::path backups;                         // of those that were replaced
};

// A task's file belongs to the students once it is published, so it is never changed: their `git
// pull` could not merge it. Only `reset` gets a mended one.
HandoutChanges update_handout(const std::vector<ZipEntry>& files, const fs::path& folder);

}  // namespace warplab
