#include "emulator/runtime/line_table.hpp"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

namespace warplab::emulator {
namespace {

Dwarf_Word number_in(Dwarf_Die& entry, unsigned name) {
  Dwarf_Attribute attribute;
  Dwarf_Word number = 0;
  dwarf_formudata(dwarf_attr(&entry, name, &attribute), &number);
  return number;
}

// Paths are absolute, as they are in PTX.
SourceLine source_line(Dwarf_Die& unit, const char* file, int line) {
  Dwarf_Attribute attribute;
  const char* folder = dwarf_formstring(dwarf_attr(&unit, DW_AT_comp_dir, &attribute));
  std::string path = file != nullptr ? file : "";
  if (!path.starts_with('/') && folder != nullptr) path = std::string(folder) + '/' + path;
  return {path, line};
}

// Appends the inlined calls below `parent` that hold `address`, outermost first.
void find_inlined_calls(Dwarf_Die& parent, Dwarf_Addr address, std::vector<Dwarf_Die>& calls) {
  Dwarf_Die child;
  for (int end = dwarf_child(&parent, &child); end == 0; end = dwarf_siblingof(&child, &child)) {
    const bool is_inlined = dwarf_tag(&child) == DW_TAG_inlined_subroutine;
    const bool holds_address = dwarf_haspc(&child, address) == 1;
    if (is_inlined && holds_address) calls.push_back(child);
    // A lambda's code lies outside the function whose entry holds it.
    if (holds_address || !is_inlined) find_inlined_calls(child, address, calls);
    if (holds_address) return;
  }
}

}  // namespace

LineTable::LineTable(const char* path)
    : file_(open(path, O_RDONLY | O_CLOEXEC)), dwarf_(dwarf_begin(file_, DWARF_C_READ)) {}

LineTable::~LineTable() {
  dwarf_end(dwarf_);
  if (file_ >= 0) close(file_);
}

std::vector<SourceLine> LineTable::lines_at(std::uintptr_t file_address) const {
  Dwarf_Die unit;
  Dwarf_Files* files = nullptr;
  if (dwarf_ == nullptr || dwarf_addrdie(dwarf_, file_address, &unit) == nullptr) return {};
  Dwarf_Line* row = dwarf_getsrc_die(&unit, file_address);
  int number = 0;
  if (dwarf_lineno(row, &number) != 0 || dwarf_getsrcfiles(&unit, &files, nullptr) != 0) return {};
  std::vector<SourceLine> lines{source_line(unit, dwarf_linesrc(row, nullptr, nullptr), number)};
  std::vector<Dwarf_Die> calls;
  find_inlined_calls(unit, file_address, calls);
  std::reverse(calls.begin(), calls.end());
  for (Dwarf_Die& call : calls) {
    const char* file = dwarf_filesrc(files, number_in(call, DW_AT_call_file), nullptr, nullptr);
    lines.push_back(source_line(unit, file, static_cast<int>(number_in(call, DW_AT_call_line))));
  }
  return lines;
}

}  // namespace warplab::emulator
