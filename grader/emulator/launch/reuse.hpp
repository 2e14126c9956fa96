// Lecture programs repeat one launch many times, to time it. A launch with the code, the arguments
// and the memory of an earlier one has that one's writes, counts and findings, so it need not run.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "emulator/execution/launch.hpp"
#include "emulator/memory/device_memory.hpp"

namespace warplab::emulator {

class LaunchReuse {
 public:
  explicit LaunchReuse(DeviceMemory& memory) : memory_(memory) {}

  // `run` does the launch.
  LaunchResult run_or_reuse(std::uint32_t kernel, const Launch& launch,
                            const std::function<LaunchResult()>& run);

 private:
  // Bytes of one allocation, and which of them are set.
  struct Copy {
    Window range;
    std::size_t allocation_size = 0;
    ZeroedBytes bytes;
    std::vector<ByteMask> marks;  // empty when all are set
  };
  using Copies = std::vector<std::shared_ptr<const Copy>>;

  struct Kept {
    Copies before;   // all that it touched
    Copies changes;  // those of them that it changed, as they were after it
    LaunchResult result;
  };
  struct Earlier {
    std::vector<Window> touched;
    std::optional<Kept> kept;
    // Copying is in vain for a launch whose memory changes every time, so it is tried less and
    // less.
    std::uint64_t launches_to_wait = 0;
    std::uint64_t next_wait = 0;
  };
  using Key =
      std::tuple<std::uint32_t, std::array<std::uint32_t, 3>, std::array<std::uint32_t, 3>,
                 std::uint32_t, std::vector<std::byte>, SourceLine, bool, bool, std::uint64_t>;

  // Null unless it is live, and its unset bits are whole bytes.
  Allocation* allocation_of(Window range) const;
  bool is_in_memory(const Copy& copy) const;
  // Null when there is no room. Launches that read the same bytes share a copy.
  std::shared_ptr<const Copy> copy_of(Window range);
  void put_back(const Copy& copy);
  void note_buffers_of(const LaunchResult& result);
  void keep(Earlier& earlier, Copies before, const LaunchResult& result);

  DeviceMemory& memory_;
  std::map<Key, Earlier> earlier_;
  std::vector<std::weak_ptr<const Copy>> copies_;
};

}  // namespace warplab::emulator
