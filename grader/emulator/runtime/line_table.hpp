// The source lines of an executable's or shared object's host code, as binutils' addr2line reads
// them. It is started at the first question, and ends when this process does.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "support/descriptor.hpp"
#include "support/process.hpp"
#include "trace/trace.hpp"

namespace warplab::emulator {

class LineTable {
 public:
  explicit LineTable(std::string image_path) : image_path_(std::move(image_path)) {}

  // The instruction's own line, then the calls that it was inlined through, innermost first. None
  // when the image has no line table or the tool cannot be started.
  std::vector<SourceLine> lines_at(std::uintptr_t file_address);

 private:
  void start_tool();
  std::string ask(std::uintptr_t file_address);

  std::string image_path_;
  Descriptor tool_;  // both its input and its output
  std::optional<Process> process_;
};

}  // namespace warplab::emulator
