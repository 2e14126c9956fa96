// The program whose calls are served. It is another process, so its memory is reached by asking.
#pragma once

#include <functional>
#include <span>
#include <string>

#include "emulator/memory/device_memory.hpp"
#include "host/messages.hpp"

namespace warplab::emulator {

using SiteResolver = std::function<SourceLine(HostSite)>;

class ProgramLink final : public HostSide {
 public:
  explicit ProgramLink(SiteResolver resolve_site) : resolve_site_(std::move(resolve_site)) {}

  void connect(host::Connection& connection) { connection_ = &connection; }

  // Plain host memory of whoever makes the present call.
  void read(Address address, std::span<std::byte> bytes) override;
  void write(Address address, std::span<const std::byte> bytes);
  host::HostBuffer buffer_overrun_by(Window range);

  SourceLine line_of(HostSite site) const override { return resolve_site_(site); }
  void map(Window range, std::uint64_t file_offset) override;
  void unmap(Window range) override { say(host::ToProgram::kUnmap, range); }
  void forbid(Window range) { say(host::ToProgram::kForbid, range); }
  void mark_busy(Window range, bool is_written);
  void forget_busy();
  bool has_busy_memory() const { return has_busy_memory_; }
  void print(const std::string& output, const std::string& errors) {
    say(host::ToProgram::kPrint, output, errors);
  }
  // Waits until the program has run the function.
  void call(cudaHostFn_t function, void* data) {
    say(host::ToProgram::kHostFunction, function, data);
    connection_->get<host::FromProgram>();
  }
  void exit(int status) { say(host::ToProgram::kExit, status); }

  // Where the program makes the present call; 0 while the worker itself does.
  HostSite caller = 0;

 private:
  void say(host::ToProgram order, const auto&... values) {
    static_assert(sizeof(Window) == sizeof(host::Range));
    if (connection_ != nullptr) connection_->put(order, values...);
  }

  SiteResolver resolve_site_;
  host::Connection* connection_ = nullptr;
  bool has_busy_memory_ = false;
};

}  // namespace warplab::emulator
