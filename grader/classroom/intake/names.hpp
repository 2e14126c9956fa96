// People's names, which each system writes in its own way.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace warplab {

// In Unicode's composed form (NFC). Text that is not UTF-8 comes back as it is.
std::string composed(std::string_view text);

// Without letter case, accents and punctuation.
std::vector<std::string> name_words(std::string_view name);

// Those words, run together.
std::string squashed(std::string_view name);

// Whether a name from a download can be that of a gradebook's row: the same words in any order,
// run together or not, or one with words that the other lacks.
bool names_agree(std::string_view downloaded, std::string_view listed);

}  // namespace warplab
