#include "support/files.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "support/descriptor.hpp"

namespace warplab {

std::string read_file(const fs::path& path) {
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC), "cannot read " + path.string());
  std::string contents;
  while (file.read_some(contents, "cannot read " + path.string())) {
  }
  return contents;
}

void write_file(const fs::path& path, std::string_view contents) {
  const std::string failure = "cannot write " + path.string();
  // A device or a pipe, such as /dev/stdout, must be written to rather than replaced.
  if (fs::is_other(path) || path.string().starts_with("/dev/std")) {
    Descriptor(::open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC), failure)
        .write_all(contents, failure);
    return;
  }
  const fs::path folder = fs::absolute(path).parent_path();
  fs::create_directories(folder);
  const TemporaryFolder staging(folder);
  const fs::path draft = staging.path() / "draft";
  const Descriptor file(::open(draft.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666), failure);
  file.write_all(contents, failure);
  if (::fdatasync(file.get()) != 0 || std::rename(draft.c_str(), path.c_str()) != 0) {
    throw_system_error(failure);
  }
}

void write_scratch_file(const fs::path& path, std::string_view contents) {
  const std::string failure = "cannot write " + path.string();
  fs::create_directories(fs::absolute(path).parent_path());
  Descriptor(::open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666), failure)
      .write_all(contents, failure);
}

TemporaryFolder::TemporaryFolder(const fs::path& parent) {
  fs::create_directories(parent);
  std::string name = fs::absolute(parent) / ".warplab-XXXXXX";
  if (::mkdtemp(name.data()) == nullptr) throw_system_error("cannot write in " + parent.string());
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace warplab
