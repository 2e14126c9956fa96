// How many tests really ran.
#pragma once

#include <string_view>

namespace warplab {

struct TestTally {
  int passed = 0;
  int failed = 0;
  int skipped = 0;

  bool operator==(const TestTally&) const = default;
};

// Reads Meson's testlog.json. A GoogleTest program counts for its cases, any other test for one.
TestTally tally_meson_log(std::string_view log);

}  // namespace warplab
