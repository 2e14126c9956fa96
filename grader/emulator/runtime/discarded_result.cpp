#include "emulator/runtime/discarded_result.hpp"

#include <algorithm>

#include "support/source_tokens.hpp"

namespace warplab::emulator {
namespace {

// The tokens start and end with enough of these for a look at any token's neighbours.
constexpr std::size_t kPadding = 6;

// A function's name, as opposed to a type's (cudaError_t) or a constant's (cudaSuccess).
bool starts_call(const Token* token) {
  return token->text.starts_with("cuda") && (token[1].text == "(" || token[1].text == "<");
}

// Goes from a parenthesis to its partner, or else to the padding. `step` is 1 or -1.
const Token* partner_of(const Token* token, int step) {
  for (int depth = 0; token->line != 0; token += step) {
    if (token->text == "(") ++depth;
    if (token->text == ")") --depth;
    if (depth == 0) break;
  }
  return token;
}

bool starts_statement(const Token* token) {
  const std::string& before = token[-1].text;
  if (before == "(") return starts_statement(token - 1);
  if (before == ":") {
    // After :: or a label, but not in a conditional expression.
    if (token[-2].text == ":") return starts_statement(token - 2);
    return token[-2].text == "default" || token[-3].text == "case";
  }
  if (before == ")") {
    const std::string& keyword = partner_of(token - 1, -1)[-1].text;
    return token[-2].text == "void" || keyword == "if" || keyword == "for" || keyword == "while";
  }
  return before == ";" || before == "{" || before == "}" || before == "else";
}

bool is_whole_statement(const Token* call) {
  if (!starts_statement(call)) return false;
  while (call->line != 0 && call->text != "(") ++call;
  const Token* after = partner_of(call, 1) + 1;
  while (after->text == ")") ++after;
  return after->text == ";";
}

// As in `CHECK_STATUS;` or `CHECK_STATUS("copy");`, whose body is unknown and may read anything.
bool may_be_macro(const Token* token) {
  return token->is_name() && starts_statement(token) &&
         token->text.find_first_of("abcdefghijklmnopqrstuvwxyz") == std::string::npos;
}

// A variable that is declared by the assignment lives to the end of its block.
bool is_ever_read(const Token* variable, const Token* file_start) {
  const bool is_local = !starts_statement(variable);
  int depth = 0;
  for (const Token* at = is_local ? variable : file_start; at->line != 0; ++at) {
    if (at->text == "{") ++depth;
    if (at->text == "}" && --depth < 0 && is_local) break;
    if (at > variable && at->line <= variable->line + 2 && may_be_macro(at)) return true;
    const bool is_declared = at[-1].text == "cudaError_t";
    const bool is_cast_to_void = at[-2].text == "void" && at[-1].text == ")";
    if (at->text == variable->text && at[1].text != "=" && !is_declared && !is_cast_to_void) {
      return true;
    }
  }
  return false;
}

bool is_assigned_and_never_read(const Token* call, const Token* file_start) {
  const Token* variable = call - 2;
  return call[-1].text == "=" && variable->is_name() && variable[-1].text != "return" &&
         (variable[-1].is_name() || starts_statement(variable)) &&
         !is_ever_read(variable, file_start);
}

}  // namespace

bool discards_result(std::istream& source, int line) {
  std::vector<Token> tokens = tokens_of({std::istreambuf_iterator<char>(source), {}});
  if (tokens.empty() || line == 0) return true;
  tokens.insert(tokens.begin(), kPadding, {";"});
  tokens.insert(tokens.end(), kPadding, {";"});
  return std::any_of(tokens.begin(), tokens.end(), [&](const Token& token) {
    // A helper of the program's own, as in cudaCheck(cudaFree(p)), is there to look at the status.
    if (token.line != line || !starts_call(&token) || starts_call(&token + 2)) return false;
    return is_whole_statement(&token) || is_assigned_and_never_read(&token, &tokens[kPadding]);
  });
}

}  // namespace warplab::emulator
