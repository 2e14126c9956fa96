// What the name of a downloaded file says about its owner and its age.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace warplab {

struct Identity {
  std::string name;
  std::string lms;  // "canvas", "moodle" or "gradescope"; empty for a plain folder or archive
  std::string id;   // the LMS's, which may be a group's
  bool late = false;
  std::string email;
  std::string team;           // the same for students who handed in together
  std::string submitted;      // a date and time, if the download or a worksheet has one
  std::string extension;      // the same, for a deadline of their own
  std::string feedback_name;  // under which the LMS takes a page back

  // The same from one download to the next.
  std::string key() const { return id.empty() ? name : lms + ":" + id; }
  // Without the " (id)" that tells namesakes apart.
  std::string plain_name() const;
};

struct LmsName {
  Identity owner;
  std::string file;  // as the student named it; empty for a folder of theirs
  std::uint64_t upload = 0;
};

// Nothing for a name that no LMS made. In "lab_2_102_9002_x.cu" either pair of numbers may be
// Canvas's: the upload's number is the one nearest to `usual_upload`, or else the largest.
std::optional<LmsName> parse_lms_name(std::string_view name, std::uint64_t usual_upload = 0);

// The median of the uploads' numbers in a download with these names.
std::uint64_t usual_upload_of(const std::vector<std::string>& names);

struct NumberedName {
  std::string plain;  // "fast_sum.cu" for "fast_sum-2.cu", "fast_sum (2).cu" and "fast_sum-UUID.cu"
  int copy = 0;
};

NumberedName split_copy_number(std::string_view name);

}  // namespace warplab
