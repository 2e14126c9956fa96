// The source lines of an executable's or shared object's host code, from its DWARF.
#pragma once

#include <cstdint>
#include <vector>

#include "trace/trace.hpp"

struct Dwarf;

namespace warplab::emulator {

class LineTable {
 public:
  // A file that cannot be read, or has no line table, gives no lines.
  explicit LineTable(const char* path);
  LineTable(const LineTable&) = delete;
  LineTable& operator=(const LineTable&) = delete;
  ~LineTable();

  // The instruction's own line, then the calls that it was inlined through, innermost first.
  std::vector<SourceLine> lines_at(std::uintptr_t file_address) const;

 private:
  int file_;
  Dwarf* dwarf_;
};

}  // namespace warplab::emulator
