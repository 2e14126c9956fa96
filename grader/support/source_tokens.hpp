// A rough reading of a C++ source file, which needs no compiler.
#pragma once

#include <string>
#include <vector>

namespace warplab {

struct Token {
  std::string text;
  int line = 0;

  bool is_name() const;
};

// Names, "==" and single characters, without comments, literals and directives. A macro that the
// file defines exactly once is expanded, with all of it on the line of its use.
std::vector<Token> tokens_of(std::string text);

}  // namespace warplab
