#include "emulator/memory/host_side.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <new>

namespace warplab::emulator {

// Sealed, so that the program cannot cut it short under us.
SharedFile::SharedFile()
    : file_(::memfd_create("warplab", MFD_CLOEXEC | MFD_ALLOW_SEALING),
            "cannot make shared memory") {
  ::fcntl(file_.get(), F_ADD_SEALS, F_SEAL_SHRINK);
}

ZeroedBytes SharedFile::map(Window range, HostSide& host) {
  const std::uint64_t offset = size_;
  const std::uint64_t bytes = round_up(range.size, ::getpagesize());
  size_ += bytes;
  if (::ftruncate(file_.get(), static_cast<off_t>(size_)) != 0) throw std::bad_alloc();
  ZeroedBytes storage(file_.get(), offset, reinterpret_cast<void*>(range.base), bytes);
  host.map(range, offset);
  return storage;
}

}  // namespace warplab::emulator
