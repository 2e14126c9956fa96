#include "support/source_tokens.hpp"

#include <algorithm>
#include <cctype>
#include <map>
#include <span>
#include <string_view>

namespace warplab {
namespace {

using Tokens = std::vector<Token>;

struct Macro {
  bool has_parameters = false;
  std::vector<std::string> parameters;
  Tokens body;
  int definitions = 0;
};

using Macros = std::map<std::string, Macro>;

// Macros inside macros, to this depth. It also ends one that names itself.
constexpr int kExpansionRounds = 3;
constexpr std::size_t kMostExpandedTokens = 1 << 20;

bool is_name_character(unsigned char c) { return std::isalnum(c) != 0 || c == '_'; }

// The length of the comment, literal, name or sign that `text` starts with.
std::size_t length_of_piece(std::string_view text) {
  if (text.starts_with("//")) return text.find('\n');
  if (text.starts_with("/*")) return std::min(text.find("*/", 2), text.size()) + 2;
  if (text.starts_with("==") || text.starts_with("\\\n")) return 2;
  std::size_t end = 1;
  if (text[0] == '"' || text[0] == '\'') {
    while (end < text.size() && text[end] != text[0] && text[end] != '\n') {
      end += text[end] == '\\' ? 2 : 1;
    }
    return end + 1;
  }
  // The apostrophe is that of 1'000.
  while (is_name_character(text[0]) && end < text.size() &&
         (is_name_character(text[end]) || text[end] == '\'')) {
    ++end;
  }
  return end;
}

void define_macro(std::span<const Token> directive, bool has_parameters, Macros& macros) {
  if (directive.size() < 3 || directive[1].text != "define") return;
  Macro& macro = macros[directive[2].text];
  macro.definitions += 1;
  macro.has_parameters = has_parameters;
  auto at = directive.begin() + 3;
  for (bool in_list = has_parameters; in_list && at != directive.end(); ++at) {
    if (at->is_name()) macro.parameters.push_back(at->text);
    in_list = at->text != ")";
  }
  macro.parameters.emplace_back("__VA_ARGS__");
  macro.body.insert(macro.body.end(), at, directive.end());
}

Tokens split_source(std::string_view text, Macros& macros) {
  Tokens code;
  Tokens directive;
  bool has_parameters = false;
  for (int line = 1; !text.empty();) {
    const std::string_view piece = text.substr(0, length_of_piece(text));
    text.remove_prefix(piece.size());
    const bool is_literal = piece[0] == '"' || piece[0] == '\'';
    const bool is_comment = piece[0] == '/' && piece.size() > 1;
    if (piece == "\n") {
      define_macro(directive, has_parameters, macros);
      directive.clear();
    } else if (std::isgraph(static_cast<unsigned char>(piece[0])) != 0 && piece[0] != '\\' &&
               !is_comment) {
      if (directive.size() == 2) has_parameters = text.starts_with('(');
      (piece == "#" || !directive.empty() ? directive : code)
          .push_back({is_literal ? "0" : std::string(piece), line});
    }
    line += static_cast<int>(std::count(piece.begin(), piece.end(), '\n'));
  }
  return code;
}

// `at` goes from the opening parenthesis to the closing one. The last of `most` takes all the rest.
std::vector<Tokens> read_arguments(const Tokens& code, std::size_t& at, std::size_t most) {
  std::vector<Tokens> arguments(most);
  std::size_t which = 0;
  for (int depth = 1; ++at < code.size();) {
    if (code[at].text == "(") ++depth;
    if (code[at].text == ")" && --depth == 0) break;
    if (code[at].text == "," && depth == 1 && which + 1 < most) {
      ++which;
    } else {
      arguments[which].push_back(code[at]);
    }
  }
  return arguments;
}

Tokens expand_macros(const Tokens& code, const Macros& macros) {
  Tokens expanded;
  for (std::size_t at = 0; at < code.size(); ++at) {
    const auto entry = macros.find(code[at].text);
    const bool is_called = at + 1 < code.size() && code[at + 1].text == "(";
    if (entry == macros.end() || entry->second.definitions != 1 ||
        expanded.size() > kMostExpandedTokens || (entry->second.has_parameters && !is_called)) {
      expanded.push_back(code[at]);
      continue;
    }
    const Macro& macro = entry->second;
    const int line = code[at].line;
    std::vector<Tokens> arguments(macro.parameters.size());
    if (macro.has_parameters) arguments = read_arguments(code, ++at, arguments.size());
    for (const Token& token : macro.body) {
      if (expanded.size() > kMostExpandedTokens) break;
      const auto named = std::find(macro.parameters.begin(), macro.parameters.end(), token.text);
      if (named == macro.parameters.end()) {
        expanded.push_back({token.text, line});
        continue;
      }
      for (const Token& given : arguments[named - macro.parameters.begin()]) {
        expanded.push_back({given.text, line});
      }
    }
  }
  return expanded;
}

}  // namespace

bool Token::is_name() const { return is_name_character(text[0]); }

std::vector<Token> tokens_of(std::string text) {
  std::erase(text, '\r');
  Macros macros;
  Tokens code = split_source(text + '\n', macros);
  for (int round = 0; round < kExpansionRounds; ++round) code = expand_macros(code, macros);
  return code;
}

}  // namespace warplab
