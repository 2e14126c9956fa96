// What the name of a downloaded file says about its owner and its age.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace warplab {

struct Identity {
  std::string name;
  std::string lms;  // "canvas" or "moodle"; empty for a plain folder or archive
  std::string id;   // the LMS's
  bool late = false;
};

struct LmsName {
  Identity owner;
  std::string file;  // as the student named it; empty for a folder of theirs
  std::uint64_t upload = 0;
};

// Nothing for a name that no LMS made.
std::optional<LmsName> parse_lms_name(std::string_view name);

struct NumberedName {
  std::string plain;  // "fast_sum.cu" for "fast_sum-2.cu" and "fast_sum (2).cu"
  int copy = 0;
};

NumberedName split_copy_number(std::string_view name);

}  // namespace warplab
