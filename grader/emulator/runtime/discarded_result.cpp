#include "emulator/runtime/discarded_result.hpp"

#include <algorithm>
#include <cctype>
#include <span>
#include <string>
#include <vector>

namespace warplab::emulator {
namespace {

struct Token {
  std::string text;
  int line = 0;
};

bool is_name_character(unsigned char c) { return std::isalnum(c) != 0 || c == '_'; }

// Names, "==" and single characters, without directives and line comments. It starts and ends with
// enough semicolons for a look at any token's neighbours.
std::vector<Token> tokens_of(std::istream& source) {
  std::vector<Token> tokens(3, {";"});
  std::string code;
  for (int line = 1; std::getline(source, code); ++line) {
    code.erase(std::min(code.size(), code.find("//")));
    const bool is_directive = code.find('#') == code.find_first_not_of(" \t");
    for (auto at = code.begin(); at != code.end();) {
      auto end = std::max(at + 1, std::find_if_not(at, code.end(), is_name_character));
      if (*at == '=' && end != code.end() && *end == '=') ++end;
      // A macro's body may be what looks at a status, so its names are kept.
      const bool is_kept = is_directive ? is_name_character(*at)
                                        : std::isgraph(static_cast<unsigned char>(*at)) != 0;
      if (is_kept) tokens.push_back({{at, end}, line});
      at = end;
    }
    if (is_directive) tokens.push_back({";", line});
  }
  tokens.resize(tokens.size() + 4, {";"});
  return tokens;
}

// A function's name, as opposed to a type's (cudaError_t) or a constant's (cudaSuccess).
bool starts_call(const Token* token) {
  return token->text.starts_with("cuda") && (token[1].text == "(" || token[1].text == "<");
}

bool ends_statement(const Token& token) {
  return token.text == "else" || token.text.find_first_of(";{}):/") == 0;
}

bool is_ever_read(const std::string& variable, std::span<const Token> tokens) {
  for (std::size_t i = 2; i + 1 < tokens.size(); ++i) {
    const bool is_declared = tokens[i - 1].text == "cudaError_t";
    const bool is_cast_to_void = tokens[i - 2].text == "void" && tokens[i - 1].text == ")";
    if (tokens[i].text == variable && tokens[i + 1].text != "=" && !is_declared &&
        !is_cast_to_void) {
      return true;
    }
  }
  return false;
}

}  // namespace

bool discards_result(std::istream& source, int line) {
  const std::vector<Token> tokens = tokens_of(source);
  bool has_line = false;
  for (const Token& token : tokens) {
    if (token.line != line || line == 0) continue;
    has_line = true;
    const Token* call = &token;
    // A macro of the program's own, as in cudaCheck(cudaFree(p)), is there to look at the status.
    if (!starts_call(call) || starts_call(call + 2)) continue;
    if (ends_statement(call[-1])) return true;
    const bool is_assigned = call[-1].text == "=" && is_name_character(call[-2].text[0]) &&
                             (ends_statement(call[-3]) || is_name_character(call[-3].text[0]));
    if (is_assigned && call[-3].text != "return" && !is_ever_read(call[-2].text, tokens))
      return true;
  }
  return !has_line;
}

}  // namespace warplab::emulator
