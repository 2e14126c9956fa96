#include "classroom/intake/names.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

#include "support/text.hpp"

namespace warplab {
namespace {

std::string normalized(std::string_view text, int options, utf8proc_custom_func replace = nullptr) {
  utf8proc_uint8_t* bytes = nullptr;
  const utf8proc_ssize_t length =
      utf8proc_map_custom(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                          static_cast<utf8proc_ssize_t>(text.size()), &bytes,
                          static_cast<utf8proc_option_t>(options), replace, nullptr);
  const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> owner(bytes, std::free);
  return length < 0 ? std::string(text) : std::string(bytes, bytes + length);
}

utf8proc_int32_t punctuation_as_space(utf8proc_int32_t letter, void*) {
  const char category = utf8proc_category_string(letter)[0];
  return category == 'L' || category == 'M' || category == 'N' ? letter : ' ';
}

bool is_made_of(std::string letters, std::vector<std::string> words) {
  // Longest first, so that "li" is not taken out of "lin".
  std::ranges::sort(words, std::greater{}, &std::string::size);
  for (const std::string& word : words) {
    const std::size_t at = letters.find(word);
    if (at == std::string::npos) return false;
    letters.erase(at, word.size());
  }
  return letters.empty();
}

}  // namespace

std::string composed(std::string_view text) {
  return normalized(text, UTF8PROC_STABLE | UTF8PROC_COMPOSE);
}

std::vector<std::string> name_words(std::string_view name) {
  constexpr int kFolded =
      UTF8PROC_COMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD | UTF8PROC_STRIPMARK;
  std::vector<std::string> words(1);
  for (const unsigned char byte : lowercase(normalized(name, kFolded, punctuation_as_space))) {
    if (byte >= 0x80 || std::isalnum(byte) != 0) {
      words.back() += static_cast<char>(byte);
    } else {
      words.emplace_back();
    }
  }
  std::erase(words, "");
  return words;
}

std::string squashed(std::string_view name) { return join(name_words(name), ""); }

bool names_agree(std::string_view downloaded, std::string_view listed) {
  std::vector<std::string> ours = name_words(downloaded);
  std::vector<std::string> theirs = name_words(listed);
  // Some versions of Canvas leave out every letter beyond ASCII.
  std::string ascii = composed(listed);
  std::erase_if(ascii, [](unsigned char byte) { return byte >= 0x80; });
  const std::string letters = join(ours, "");
  if (is_made_of(letters, theirs) || is_made_of(letters, name_words(ascii)) ||
      is_made_of(join(theirs, ""), ours)) {
    return true;
  }
  std::ranges::sort(ours);
  std::ranges::sort(theirs);
  return !theirs.empty() &&
         (std::ranges::includes(ours, theirs) || std::ranges::includes(theirs, ours));
}

}  // namespace warplab
