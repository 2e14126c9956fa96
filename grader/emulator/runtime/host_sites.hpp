// Where in the user's host code a call came from.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "emulator/memory/allocation.hpp"
#include "emulator/runtime/line_table.hpp"
#include "host/messages.hpp"
#include "trace/trace.hpp"

namespace warplab::emulator {

// A site's line is looked up when it is first asked for.
class HostSites {
 public:
  void add_image(const host::Image& image, const std::string& path);

  // Never 0, whatever the stack.
  HostSite site_of(host::Stack stack);
  // The innermost of a site's frames that is not in a library header.
  SourceLine line_of(HostSite site);

 private:
  struct Image {
    host::Image place;
    std::unique_ptr<LineTable> lines;
  };
  using Frames = host::Stack;
  struct Site {
    const Frames* frames = nullptr;
    std::optional<SourceLine> line;
  };

  Image* image_at(std::uintptr_t address);
  SourceLine first_user_line(const Frames& frames);

  std::vector<Image> images_;
  std::map<Frames, HostSite> ids_;
  std::vector<Site> sites_{1};
};

}  // namespace warplab::emulator
