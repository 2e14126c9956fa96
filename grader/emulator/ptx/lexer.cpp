#include "emulator/ptx/lexer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <stdexcept>

namespace warplab::emulator::ptx {
namespace {

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }
char lower(char letter) { return static_cast<char>(letter | 0x20); }

bool is_word_letter(char letter) {
  return (lower(letter) >= 'a' && lower(letter) <= 'z') || is_digit(letter) || letter == '_' ||
         letter == '$' || letter == '%';
}

template <class Number, class... Format>
bool read_whole(std::string_view text, Number& number, Format... format) {
  const char* end = text.data() + text.size();
  const auto result = std::from_chars(text.data(), end, number, format...);
  return result.ec == std::errc() && result.ptr == end;
}

bool read_number(std::string_view text, Value& value) {
  const char prefix = text.size() > 2 && text[0] == '0' ? lower(text[1]) : '\0';
  if (prefix == 'f' || prefix == 'd') {
    value.kind = prefix == 'f' ? Value::kFloat : Value::kDouble;
    return read_whole(text.substr(2), value.bits, 16);
  }
  if (prefix != 'x' && text.find_first_of(".eE") != std::string_view::npos) {
    double number = 0;
    const bool valid = read_whole(text, number);
    value.kind = Value::kDouble;
    value.bits = std::bit_cast<std::uint64_t>(number);
    return valid;
  }
  value.kind = Value::kInteger;
  if (text.ends_with('U')) text.remove_suffix(1);
  if (prefix == 'x') return read_whole(text.substr(2), value.bits, 16);
  if (prefix == 'b') return read_whole(text.substr(2), value.bits, 2);
  return read_whole(text, value.bits, text.starts_with('0') ? 8 : 10);
}

}  // namespace

Lexer::Lexer(std::string_view text, std::string_view part) : text_(text), part_(part) { advance(); }

bool Lexer::skip_comment() {
  if (ahead() != '/' || (ahead(1) != '/' && ahead(1) != '*')) return false;
  const std::string_view close = ahead(1) == '/' ? "\n" : "*/";
  const std::size_t end = part_.find(close, position_ + 2);
  position_ = end == std::string_view::npos ? part_.size() : end + close.size();
  return true;
}

void Lexer::skip_string() {
  for (++position_; position_ < part_.size() && ahead() != '"';)
    position_ += ahead() == '\\' ? 2 : 1;
  position_ = std::min(position_ + 1, part_.size());
}

void Lexer::advance() {
  do {
    while (position_ < part_.size() && static_cast<unsigned char>(ahead()) <= ' ') ++position_;
  } while (skip_comment());
  const std::size_t start = position_;
  const char first = ahead();
  if (first == '"') {
    skip_string();
  } else if (first == '.' || is_word_letter(first)) {
    for (++position_;; ++position_) {
      const bool exponent_sign = is_digit(first) && lower(part_[position_ - 1]) == 'e' &&
                                 (ahead() == '-' || ahead() == '+') &&
                                 lower(part_[start + 1]) != 'x';
      if (ahead() == ':' && ahead(1) == ':') {
        ++position_;
      } else if (!is_word_letter(ahead()) && !(ahead() == '.' && first != '.') && !exponent_sign) {
        break;
      }
    }
  } else if (position_ < part_.size()) {
    ++position_;
  }
  token_ = part_.substr(start, position_ - start);
}

bool Lexer::at_literal() const { return !at_end() && (is_digit(token_[0]) || token_[0] == '-'); }

std::string_view Lexer::take() {
  if (at_end()) fail("more text");
  const std::string_view token = token_;
  advance();
  return token;
}

bool Lexer::accept(std::string_view token) {
  if (token_ != token) return false;
  advance();
  return true;
}

void Lexer::expect(std::string_view token) {
  if (!accept(token)) fail(fmt::format("`{}`", token));
}

std::string_view Lexer::name() {
  if (at_end() || !is_word_letter(token_[0]) || is_digit(token_[0])) fail("a name");
  return take();
}

Value Lexer::literal() {
  const bool negative = accept("-");
  Value value;
  if (!read_number(token_, value)) fail("a number");
  advance();
  if (negative && value.kind == Value::kInteger) value.bits = 0 - value.bits;
  if (negative && value.kind == Value::kFloat) value.bits ^= std::uint64_t{1} << 31;
  if (negative && value.kind == Value::kDouble) value.bits ^= std::uint64_t{1} << 63;
  return value;
}

std::uint64_t Lexer::count(std::uint64_t limit) {
  Value value;
  if (!read_number(token_, value) || value.kind != Value::kInteger || value.bits > limit) {
    fail(fmt::format("a whole number up to {}", limit));
  }
  advance();
  return value.bits;
}

std::string Lexer::quoted() {
  if (token_.size() < 2 || token_.front() != '"' || token_.back() != '"') fail("a string");
  const std::string_view inner = take().substr(1);
  std::string text;
  for (std::size_t i = 0; i + 1 < inner.size(); ++i) {
    unsigned octal = 0;
    if (inner[i] != '\\') {
      text += inner[i];
    } else if (read_whole(inner.substr(i + 1, 3), octal, 8)) {
      text += static_cast<char>(octal);
      i += 3;
    } else {
      text += inner[++i];
    }
  }
  return text;
}

std::string_view Lexer::braced_text() {
  if (token_ != "{") fail("`{`");
  const std::size_t start = position_ - 1;
  for (std::size_t depth = 1; depth > 0;) {
    if (position_ == part_.size()) fail("a `}` for this `{`");
    const char letter = part_[position_];
    if (letter == '"') {
      skip_string();
    } else if (letter != '/' || !skip_comment()) {
      if (letter == '{') ++depth;
      if (letter == '}') --depth;
      ++position_;
    }
  }
  const std::string_view text = part_.substr(start, position_ - start);
  advance();
  return text;
}

void Lexer::skip_past(std::string_view token) {
  while (take() != token) {
  }
}

void Lexer::fail(const std::string& expected) const {
  const auto line = 1 + std::count(text_.data(), token_.data(), '\n');
  throw std::runtime_error(
      fmt::format("PTX line {}: expected {}, found {}", line, expected,
                  at_end() ? "the end" : fmt::format("`{}`", token_.substr(0, 40))));
}

}  // namespace warplab::emulator::ptx
