#include "emulator/runtime/host_sites.hpp"

#include <link.h>
#include <sys/auxv.h>
#include <unistd.h>
#include <unwind.h>

#include <algorithm>

#include "trace/library_files.hpp"

namespace warplab::emulator {
namespace {

constexpr std::size_t kMostFrames = 48;

}  // namespace

void HostSites::add_program_image(const void* address) {
  struct Search {
    std::uintptr_t address;
    Image found;
    const char* path;  // empty for the main executable
  } search{reinterpret_cast<std::uintptr_t>(address), {}, ""};
  if (image_at(search.address) != nullptr) return;
  const auto visit = [](dl_phdr_info* info, std::size_t, void* context) {
    auto& wanted = *static_cast<Search*>(context);
    Image image{info->dlpi_addr, UINTPTR_MAX, 0};
    for (int i = 0; i < info->dlpi_phnum; ++i) {
      const auto& segment = info->dlpi_phdr[i];
      if (segment.p_type != PT_LOAD) continue;
      image.begin = std::min(image.begin, info->dlpi_addr + segment.p_vaddr);
      image.end = std::max(image.end, info->dlpi_addr + segment.p_vaddr + segment.p_memsz);
    }
    if (wanted.address < image.begin || wanted.address >= image.end) return 0;
    wanted.found = std::move(image);
    wanted.path = info->dlpi_name;
    return 1;
  };
  if (dl_iterate_phdr(visit, &search) == 0) return;
  const bool is_main = search.path[0] == '\0';
  if (is_main && main_is_excluded_) return;
  search.found.lines = std::make_unique<LineTable>(
      is_main ? "/proc/" + std::to_string(getpid()) + "/exe" : search.path);
  images_.push_back(std::move(search.found));
}

void HostSites::add_main_executable() {
  add_program_image(reinterpret_cast<const void*>(getauxval(AT_ENTRY)));
}

HostSites::Image* HostSites::image_at(std::uintptr_t address) {
  for (Image& image : images_) {
    if (address >= image.begin && address < image.end) return &image;
  }
  return nullptr;
}

HostSite HostSites::capture() {
  struct Walk {
    HostSites& sites;
    Frames frames;
  } walk{*this, {}};
  walk.frames.reserve(kMostFrames);
  _Unwind_Backtrace(
      [](_Unwind_Context* frame, void* context) {
        auto& [sites, frames] = *static_cast<Walk*>(context);
        // A return address lies after its call; the address of a fault is exact.
        int exact = 0;
        const std::uintptr_t address = _Unwind_GetIPInfo(frame, &exact);
        if (sites.image_at(address) != nullptr) frames.push_back(address - (exact != 0 ? 0 : 1));
        return frames.size() < kMostFrames ? _URC_NO_REASON : _URC_END_OF_STACK;
      },
      &walk);
  if (walk.frames.empty()) return 0;
  const auto [entry, is_new] = ids_.try_emplace(walk.frames, sites_.size());
  if (is_new) sites_.push_back({&entry->first, {}});
  return entry->second;
}

SourceLine HostSites::first_user_line(const Frames& frames) {
  for (const std::uintptr_t address : frames) {
    const Image& image = *image_at(address);
    for (const SourceLine& line : image.lines->lines_at(address - image.load_bias)) {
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
