// Small things done to text everywhere.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#pragma GCC visibility push(default)  // for the libraries of checks
namespace warplab {

// Without their line ends, LF or CRLF.
std::vector<std::string_view> split_lines(std::string_view text);

std::string lowercase(std::string_view text);  // ASCII letters only
std::string_view trim(std::string_view text);
std::string join(const std::vector<std::string>& parts, std::string_view separator);
std::string with_commas(std::uint64_t number);  // "50,000"
std::string sha256(std::string_view bytes);     // in hexadecimal

// Short and quick, for telling texts apart where nobody gains by forging one.
std::string short_hash(std::string_view bytes);

// UTF-8 for text that starts with UTF-16's byte order mark, as Windows tools save it. Any other
// text comes back as it is.
std::string from_utf16(const std::string& text);

// " Did you mean X?" for the candidate a few keystrokes from `typed`; empty when none is.
std::string suggestion(std::string_view typed, const std::vector<std::string>& candidates);

}  // namespace warplab
#pragma GCC visibility pop
