// Where in the user's host code a call came from.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "emulator/memory/allocation.hpp"
#include "emulator/runtime/line_table.hpp"
#include "trace/trace.hpp"

namespace warplab::emulator {

// Capturing only walks the stack. A site's line is looked up when it is first asked for.
class HostSites {
 public:
  // Counts the executable or shared object around `address` as the user's program.
  void add_program_image(const void* address);
  void add_main_executable();
  void exclude_main_executable() { main_is_excluded_ = true; }

  // The program's frames on this thread's stack; 0 when there are none.
  HostSite capture();
  // The innermost of a site's frames that is not in a library header.
  SourceLine line_of(HostSite site);

 private:
  struct Image {
    std::uintptr_t load_bias = 0;
    std::uintptr_t begin = 0;
    std::uintptr_t end = 0;
    std::unique_ptr<LineTable> lines;
  };
  using Frames = std::vector<std::uintptr_t>;
  struct Site {
    const Frames* frames = nullptr;
    std::optional<SourceLine> line;
  };

  Image* image_at(std::uintptr_t address);
  SourceLine first_user_line(const Frames& frames);

  std::vector<Image> images_;
  bool main_is_excluded_ = false;
  std::map<Frames, HostSite> ids_;
  std::vector<Site> sites_{1};
};

}  // namespace warplab::emulator
