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
T read_record(HostSide& host, Address address) {
  T record{};
  host.read(address, std::as_writable_bytes(std::span(&record, 1)));
  return record;
}

// Of several targets the oldest is taken: it uses the fewest instructions.
void append_ptx(HostSide& host, Address fatbin, std::vector<std::string>& modules) {
  const auto header = read_record<FatbinHeader>(host, fatbin);
  if (header.magic != kFatbinMagic) return;
  const Address entries = fatbin + header.header_bytes;
  Window best{};
  std::uint32_t best_architecture = UINT32_MAX;
  for (std::uint64_t at = 0; at + sizeof(FatbinEntry) <= header.entries_bytes;) {
    const auto entry = read_record<FatbinEntry>(host, entries + at);
    if (entry.header_bytes < sizeof entry) break;
    if (entry.kind == kPtxEntry && entry.compressed_bytes == 0 &&
        entry.architecture < best_architecture) {
      best = {entries + at + entry.header_bytes, entry.payload_bytes};
      best_architecture = entry.architecture;
    }
    at += entry.header_bytes + entry.payload_bytes;
  }
  if (best.size == 0) return;
  std::string& text = modules.emplace_back(best.size, '\0');
  host.read(best.base, std::as_writable_bytes(std::span(text)));
  text.resize(std::strlen(text.c_str()));
}

}  // namespace

std::vector<std::string> ptx_modules_in(Address image, HostSide& host, bool& is_linked) {
  std::vector<std::string> modules;
  const auto wrapper = read_record<__fatBinC_Wrapper_t>(host, image);
  is_linked = wrapper.magic == FATBINC_MAGIC && wrapper.version == FATBINC_LINK_VERSION;
  if (!is_linked) {
    append_ptx(host,
               wrapper.magic == FATBINC_MAGIC ? reinterpret_cast<Address>(wrapper.data) : image,
               modules);
    return modules;
  }
  auto next = reinterpret_cast<Address>(wrapper.filename_or_fatbins);
  for (;; next += sizeof(Address)) {
    const auto linked = read_record<Address>(host, next);
    if (linked == 0) return modules;
    append_ptx(host, linked, modules);
  }
}

}  // namespace warplab::emulator
