#include "emulator/runtime/host_buffers.hpp"

#include <malloc.h>

#include <cstdlib>
#include <map>
#include <mutex>

namespace warplab::emulator {
namespace {

// Past this, further buffers go unchecked.
constexpr std::size_t kMostHostBuffers = 1 << 16;

struct HostBuffers {
  std::mutex mutex;
  std::map<void*, std::size_t> sizes;
};

// Never destroyed, because the destructors of a program's globals still free memory.
HostBuffers& host_buffers() {
  static HostBuffers& buffers = *new HostBuffers;
  return buffers;
}

void* remember_buffer(void* start, std::size_t size) {
  if (start == nullptr) return nullptr;
  auto& [mutex, sizes] = host_buffers();
  const std::scoped_lock lock(mutex);
  // What a library has freed on the program's behalf is still listed.
  sizes.erase(sizes.lower_bound(start), sizes.upper_bound(static_cast<char*>(start) + size));
  if (sizes.size() < kMostHostBuffers) sizes.emplace(start, size);
  return start;
}

void* forget_buffer(void* start) {
  auto& [mutex, sizes] = host_buffers();
  const std::scoped_lock lock(mutex);
  sizes.erase(start);
  return start;
}

}  // namespace

std::optional<std::size_t> host_buffer_size(void* start) {
  // More room than malloc's rounding explains means that the address has a new, unlisted owner.
  constexpr std::size_t kMostRounding = 40;
  constexpr std::size_t kPage = 4096;
  auto& [mutex, sizes] = host_buffers();
  const std::scoped_lock lock(mutex);
  const auto entry = sizes.find(start);
  if (entry == sizes.end()) return std::nullopt;
  const std::size_t size = entry->second;
  const std::size_t rounding = kMostRounding + (size >= 16 * kPage ? kPage : 0);
  return malloc_usable_size(start) <= size + rounding ? std::optional(size) : std::nullopt;
}

// NOLINTBEGIN(readability-identifier-naming): the linker chooses these names.
extern "C" {

void* __wrap_malloc(std::size_t size) { return remember_buffer(std::malloc(size), size); }
void* __wrap_calloc(std::size_t count, std::size_t size) {
  return remember_buffer(std::calloc(count, size), count * size);
}
void* __wrap_realloc(void* old, std::size_t size) {
  return remember_buffer(std::realloc(forget_buffer(old), size), size);
}
void __wrap_free(void* start) { std::free(forget_buffer(start)); }

void* __wrap__Znwm(std::size_t size) { return remember_buffer(operator new(size), size); }
void* __wrap__Znam(std::size_t size) { return remember_buffer(operator new[](size), size); }
void __wrap__ZdlPv(void* start) { operator delete(forget_buffer(start)); }
void __wrap__ZdaPv(void* start) { operator delete[](forget_buffer(start)); }
void __wrap__ZdlPvm(void* start, std::size_t /*size*/) { __wrap__ZdlPv(start); }
void __wrap__ZdaPvm(void* start, std::size_t /*size*/) { __wrap__ZdaPv(start); }
}
// NOLINTEND(readability-identifier-naming)

}  // namespace warplab::emulator
