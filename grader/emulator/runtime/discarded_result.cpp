#include "emulator/runtime/discarded_result.hpp"

#include <cctype>
#include <string>
#include <string_view>

namespace warplab::emulator {
namespace {

constexpr std::string_view kBlanks = " \t\r\\";

// Whether what follows the code in `before` starts a new statement.
bool ends_statement(std::string_view before) {
  before = before.substr(0, before.find_last_not_of(kBlanks) + 1);
  return before.empty() || before.ends_with("else") || before.ends_with("*/") ||
         std::string_view(";{}):").find(before.back()) != std::string_view::npos;
}

// A function's name, as opposed to a type's (cudaError_t) or a constant's (cudaSuccess).
bool starts_with_call(std::string_view code) {
  std::size_t end = 0;
  while (end < code.size() && std::isalnum(static_cast<unsigned char>(code[end])) != 0) ++end;
  const std::size_t next = code.find_first_not_of(kBlanks, end);
  if (next == std::string_view::npos || (code[next] != '(' && code[next] != '<')) return false;
  // A macro of the program's own, as in cudaCheck(cudaFree(p)), is there to look at the status.
  const std::string_view argument = code.substr(next + 1);
  const std::size_t first = argument.find_first_not_of(kBlanks);
  return first == std::string_view::npos || !argument.substr(first).starts_with("cuda") ||
         !starts_with_call(argument.substr(first));
}

}  // namespace

bool discards_result(std::istream& source, int line) {
  std::string earlier_code;
  std::string code;
  for (int number = 1; number <= line; ++number) {
    const std::size_t start = code.find_first_not_of(kBlanks);
    if (start != std::string::npos && code[start] != '#') earlier_code = code;
    if (!std::getline(source, code)) return true;
    code = code.substr(0, code.find("//"));
  }
  for (auto at = code.find("cuda"); at != std::string::npos; at = code.find("cuda", at + 1)) {
    const bool is_statement = ends_statement(earlier_code + ' ' + code.substr(0, at));
    if (is_statement && starts_with_call(std::string_view(code).substr(at))) return true;
  }
  return false;
}

}  // namespace warplab::emulator
