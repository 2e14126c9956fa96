#include "emulator/runtime/host_sites.hpp"

#include <algorithm>

#include "toolchain/library_files.hpp"

namespace warplab::emulator {

void HostSites::add_image(const host::Image& image, const std::string& path) {
  if (image_at(image.range.begin) == nullptr)
    images_.push_back({image, std::make_unique<LineTable>(path)});
}

HostSites::Image* HostSites::image_at(std::uintptr_t address) {
  for (Image& image : images_) {
    if (address - image.place.range.begin < image.place.range.size) return &image;
  }
  return nullptr;
}

HostSite HostSites::site_of(host::Stack stack) {
  std::erase_if(stack, [&](std::uint64_t address) { return image_at(address) == nullptr; });
  const auto [entry, is_new] = ids_.try_emplace(std::move(stack), sites_.size());
  if (is_new) sites_.push_back({&entry->first, {}});
  return entry->second;
}

SourceLine HostSites::first_user_line(const Frames& frames) {
  for (const std::uintptr_t address : frames) {
    const Image& image = *image_at(address);
    for (const SourceLine& line : image.lines->lines_at(address - image.place.load_bias)) {
      if (line.line != 0 && !is_library_path(line.file)) return line;
    }
  }
  return {};
}

SourceLine HostSites::line_of(HostSite id) {
  if (id == 0) return {};
  Site& site = sites_[id];
  if (!site.line) site.line = first_user_line(*site.frames);
  return *site.line;
}

}  // namespace warplab::emulator
