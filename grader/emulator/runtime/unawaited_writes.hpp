// Managed and pinned memory that queued work has written, and nobody has waited for. Here the
// values are there already; on a card they might not be. The pages are made inaccessible, so that
// host code which does not wait is caught.
#pragma once

#include <map>
#include <vector>

#include "emulator/memory/device_memory.hpp"

namespace warplab::emulator {

class UnawaitedWrites {
 public:
  // Lets the emulator itself at the memory while it lives.
  class Access {
   public:
    explicit Access(UnawaitedWrites& writes) : writes_(writes) { writes_.protect(false); }
    Access(const Access&) = delete;
    Access& operator=(const Access&) = delete;
    ~Access() { writes_.protect(true); }

   private:
    UnawaitedWrites& writes_;
  };

  // Takes effect when the current Access ends. Other kinds of memory are ignored.
  void add(const DeviceMemory& memory, Window range, HostSite queued_at);
  // Where the latest write to `address` was queued; 0 if there is none.
  HostSite writer_of(Address address) const;
  void clear();

 private:
  void protect(bool hidden) const;

  std::vector<std::pair<Window, HostSite>> writes_;
  std::map<const Allocation*, std::pair<Address, Address>> spans_;
};

}  // namespace warplab::emulator
