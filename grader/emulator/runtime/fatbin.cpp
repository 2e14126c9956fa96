#include "emulator/runtime/fatbin.hpp"

#include <fatbinary_section.h>

#include <cstdint>
#include <cstring>

namespace warplab::emulator {
namespace {

constexpr std::uint32_t kFatbinMagic = 0xba55ed50;
constexpr std::uint16_t kPtxEntry = 1;

struct FatbinHeader {
  std::uint32_t magic;
  std::uint16_t version;
  std::uint16_t header_bytes;
  std::uint64_t entries_bytes;
};

struct FatbinEntry {
  std::uint16_t kind;
  std::uint16_t version;
  std::uint32_t header_bytes;
  std::uint64_t payload_bytes;
  std::uint32_t compressed_bytes;  // 0 when stored as it is
  std::uint32_t options_offset;
  std::uint32_t code_version;
  std::uint32_t architecture;
};

template <class T>
T read_record(const void* bytes) {
  T record;
  std::memcpy(&record, bytes, sizeof record);
  return record;
}

// Of several targets the oldest is taken: it uses the fewest instructions.
void append_ptx(const void* fatbin, std::vector<std::string>& modules) {
  const auto header = read_record<FatbinHeader>(fatbin);
  if (header.magic != kFatbinMagic) return;
  const char* entries = static_cast<const char*>(fatbin) + header.header_bytes;
  std::string_view best;
  std::uint32_t best_architecture = UINT32_MAX;
  for (std::uint64_t at = 0; at + sizeof(FatbinEntry) <= header.entries_bytes;) {
    const auto entry = read_record<FatbinEntry>(entries + at);
    const char* payload = entries + at + entry.header_bytes;
    if (entry.header_bytes < sizeof entry) break;
    if (entry.kind == kPtxEntry && entry.compressed_bytes == 0 &&
        entry.architecture < best_architecture) {
      best = {payload, strnlen(payload, entry.payload_bytes)};
      best_architecture = entry.architecture;
    }
    at += entry.header_bytes + entry.payload_bytes;
  }
  if (!best.empty()) modules.emplace_back(best);
}

}  // namespace

std::vector<std::string> ptx_modules_in(const void* image) {
  std::vector<std::string> modules;
  if (read_record<int>(image) != FATBINC_MAGIC) {
    append_ptx(image, modules);
    return modules;
  }
  const auto wrapper = read_record<__fatBinC_Wrapper_t>(image);
  if (wrapper.version != FATBINC_LINK_VERSION) {
    append_ptx(wrapper.data, modules);
    return modules;
  }
  for (auto* linked = static_cast<void**>(wrapper.filename_or_fatbins); *linked; ++linked) {
    append_ptx(*linked, modules);
  }
  return modules;
}

}  // namespace warplab::emulator
