#include "worker/buffers.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cstring>

#include "support/descriptor.hpp"

namespace warplab {
namespace {

constexpr std::size_t kFenceBytes = 64 << 10;  // a whole number of pages on any machine

}  // namespace

Buffers::HostBytes::HostBytes(std::size_t bytes)
    : mapped_bytes_(bytes + 3 * kFenceBytes),
      mapping_(::mmap(nullptr, mapped_bytes_, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)) {
  if (mapping_ == MAP_FAILED ||
      ::mprotect(reinterpret_cast<void*>(address()), bytes, PROT_READ | PROT_WRITE) != 0) {
    throw_system_error("cannot allocate host memory");
  }
}

Buffers::HostBytes::~HostBytes() { ::munmap(mapping_, mapped_bytes_); }

Address Buffers::HostBytes::address() const {
  return reinterpret_cast<Address>(mapping_) + kFenceBytes;
}

Address Buffers::allocate(std::size_t bytes) {
  try {
    return reinterpret_cast<Address>(device_.emplace_back(bytes).data());
  } catch (const CudaError&) {
    REAL(cudaGetLastError)();  // so that the next call is not blamed for it
    throw;
  }
}

Address Buffers::allocate_host(std::size_t bytes) {
  emulator::Control* emulator = emulator_control();
  const Address address = emulator != nullptr ? emulator->allocate_host(bytes)
                                              : mappings_.emplace_back(bytes).address();
  return host_.emplace_back(Region{address, bytes}).address;
}

void Buffers::release_all() {
  device_.clear();
  host_.clear();
  mappings_.clear();
  if (emulator::Control* emulator = emulator_control()) emulator->release_host_memory();
  check(REAL(cudaGetLastError)());
}

bool Buffers::is_host(Address address) const {
  return std::any_of(host_.begin(), host_.end(),
                     [&](const Region& region) { return address - region.address < region.bytes; });
}

void Buffers::write(Address address, std::string_view bytes) {
  void* target = reinterpret_cast<void*>(address);
  if (is_host(address)) {
    std::memcpy(target, bytes.data(), bytes.size());
  } else {
    check(REAL(cudaMemcpy)(target, bytes.data(), bytes.size(), cudaMemcpyHostToDevice));
  }
}

std::string Buffers::read(Address address, std::size_t bytes) {
  const auto* source = reinterpret_cast<const char*>(address);
  if (is_host(address)) return {source, bytes};
  std::string contents(bytes, '\0');
  check(REAL(cudaMemcpy)(contents.data(), source, bytes, cudaMemcpyDeviceToHost));
  return contents;
}

}  // namespace warplab
