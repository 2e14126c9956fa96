// The memory that the harness has asked for, on the device and on the host.
#pragma once

#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "worker/protocol.hpp"
#include "worker/runtime.hpp"

namespace warplab {

class Buffers {
 public:
  Address allocate(std::size_t bytes);
  Address allocate_host(std::size_t bytes);
  void release_all();

  void write(Address address, std::string_view bytes);
  std::string read(Address address, std::size_t bytes);

 private:
  // With an inaccessible page on each side, so that no two can be taken for one.
  class HostBytes {
   public:
    explicit HostBytes(std::size_t bytes);
    HostBytes(const HostBytes&) = delete;
    HostBytes& operator=(const HostBytes&) = delete;
    ~HostBytes();

    Address address() const;

   private:
    std::size_t mapped_bytes_;
    void* mapping_;
  };

  bool is_host(Address address) const;

  std::deque<DeviceBytes> device_;
  std::deque<HostBytes> mappings_;  // on a card
  std::vector<Region> host_;
};

}  // namespace warplab
