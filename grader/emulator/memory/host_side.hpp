// What device memory needs of the program, which runs in a process of its own.
#pragma once

#include <span>

#include "emulator/memory/allocation.hpp"
#include "support/descriptor.hpp"
#include "trace/trace.hpp"

namespace warplab::emulator {

// As it stands, for a device that no program uses.
class HostSide {
 public:
  virtual ~HostSide() = default;

  // Called only when a finding needs the line, so it may be slow.
  virtual SourceLine line_of(HostSite) const { return {}; }
  // A part of the SharedFile.
  virtual void map(Window, std::uint64_t /*file_offset*/) {}
  virtual void unmap(Window) {}
  virtual void read(Address, std::span<std::byte>) {}
};

// Memory that both processes see at the same addresses.
class SharedFile {
 public:
  SharedFile();

  int descriptor() const { return file_.get(); }
  // Throws std::bad_alloc.
  ZeroedBytes map(Window range, HostSide& host);

 private:
  Descriptor file_;
  std::uint64_t size_ = 0;
};

}  // namespace warplab::emulator
