#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "emulator/ptx/syntax.hpp"

namespace warplab::emulator::ptx {

// Tokens are words ("ld.global.u32", "%tid.x"), directives (".reg"), numbers, strings and single
// marks. Every failure is a std::runtime_error that names the line.
class Lexer {
 public:
  // Reads `part` of a module's `text`.
  Lexer(std::string_view text, std::string_view part);

  std::string_view peek() const { return token_; }
  bool at_end() const { return token_.empty(); }
  bool at_directive() const { return token_.starts_with('.'); }
  bool at_literal() const;

  std::string_view take();
  bool accept(std::string_view token);
  void expect(std::string_view token);
  std::string_view name();
  Value literal();
  // A whole number from 0 to `limit`.
  std::uint64_t count(std::uint64_t limit = UINT32_MAX);
  std::string quoted();

  // From "{" to its "}", without reading the tokens between.
  std::string_view braced_text();
  void skip_past(std::string_view token);

  [[noreturn]] void fail(const std::string& expected) const;

 private:
  void advance();
  bool skip_comment();
  void skip_string();
  char ahead(std::size_t distance = 0) const {
    return position_ + distance < part_.size() ? part_[position_ + distance] : '\0';
  }

  std::string_view text_;
  std::string_view part_;
  std::string_view token_;
  std::size_t position_ = 0;
};

}  // namespace warplab::emulator::ptx
