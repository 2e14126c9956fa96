#include "support/descriptor.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <system_error>

namespace warplab {

void throw_system_error(const std::string& what) {
  throw std::system_error(errno, std::generic_category(), what);
}

Descriptor::Descriptor(int descriptor, const std::string& failure) : descriptor_(descriptor) {
  if (descriptor < 0) throw_system_error(failure);
}

Descriptor::~Descriptor() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

bool Descriptor::read_some(std::string& text, const std::string& failure) const {
  std::array<char, 65536> chunk;
  const ssize_t count = TEMP_FAILURE_RETRY(::read(descriptor_, chunk.data(), chunk.size()));
  if (count < 0) throw_system_error(failure);
  text.append(chunk.data(), count);
  return count > 0;
}

void Descriptor::write_all(std::string_view bytes, const std::string& failure) const {
  while (!bytes.empty()) {
    const ssize_t count = TEMP_FAILURE_RETRY(::write(descriptor_, bytes.data(), bytes.size()));
    if (count < 0) throw_system_error(failure);
    bytes.remove_prefix(count);
  }
}

Pipe::Pipe() {
  std::array<int, 2> ends{-1, -1};
  if (::pipe2(ends.data(), O_CLOEXEC) != 0) throw_system_error("cannot make a pipe");
  reader = Descriptor(ends[0], {});
  writer = Descriptor(ends[1], {});
}

}  // namespace warplab
