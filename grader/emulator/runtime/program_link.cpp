#include "emulator/runtime/program_link.hpp"

#include <unistd.h>

#include <cstring>

namespace warplab::emulator {

void ProgramLink::read(Address address, std::span<std::byte> bytes) {
  if (caller == 0) {
    std::memcpy(bytes.data(), reinterpret_cast<const void*>(address), bytes.size());
    return;
  }
  say(host::ToProgram::kRead, Window{address, bytes.size()});
  connection_->get_bytes(bytes);
}

void ProgramLink::write(Address address, std::span<const std::byte> bytes) {
  if (caller == 0) {
    std::memcpy(reinterpret_cast<void*>(address), bytes.data(), bytes.size());
    return;
  }
  say(host::ToProgram::kWrite, Window{address, bytes.size()});
  connection_->put_bytes(bytes);
}

host::HostBuffer ProgramLink::buffer_overrun_by(Window range) {
  if (caller == 0) return {};
  say(host::ToProgram::kCheck, range);
  return connection_->get<host::HostBuffer>();
}

void ProgramLink::map(Window range, std::uint64_t file_offset) {
  say(host::ToProgram::kMap, range, file_offset);
  forbid({range.end(), round_up(range.size, ::getpagesize()) - range.size});
}

void ProgramLink::mark_busy(Window range, bool is_written) {
  say(host::ToProgram::kBusy, host::Touch{{range.base, range.size}, is_written ? 1U : 0U});
  has_busy_memory_ = true;
}

void ProgramLink::forget_busy() {
  say(host::ToProgram::kNotBusy);
  has_busy_memory_ = false;
}

}  // namespace warplab::emulator
