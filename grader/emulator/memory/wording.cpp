#include "emulator/memory/wording.hpp"

#include <cxxabi.h>
#include <fmt/core.h>

#include <cstdlib>
#include <memory>

#include "support/text.hpp"

namespace warplab::emulator {
namespace {

std::string demangled(const std::string& name) {
  // Relocatable code puts a prefix of its own before file-local names.
  const std::size_t start = name.starts_with("__nv_static_") ? name.find("__Z") + 1 : 0;
  if (name.compare(start, 2, "_Z") != 0) return name;
  const std::unique_ptr<char, decltype(&std::free)> text(
      abi::__cxa_demangle(name.c_str() + start, nullptr, nullptr, nullptr), &std::free);
  return text ? text.get() : name;
}

}  // namespace

std::string with_commas(std::int64_t number) {
  const auto bits = static_cast<std::uint64_t>(number);
  return number < 0 ? "-" + warplab::with_commas(-bits) : warplab::with_commas(bits);
}

std::string describe_element(std::int64_t offset, std::size_t buffer_bytes, ElementType element,
                             const std::string& noun, const std::string& name) {
  if (buffer_bytes % element.size != 0) element = {};
  const auto size = static_cast<std::int64_t>(element.size);
  const std::int64_t index = (offset < 0 ? offset - size + 1 : offset) / size;
  return fmt::format("{} {} of {} {}-{} {}{}", element.name == "byte" ? "byte" : "element",
                     with_commas(index), name.empty() ? "a" : "the",
                     with_commas(static_cast<std::int64_t>(buffer_bytes) / size), element.name,
                     noun, name.empty() ? "" : " `" + name + "`");
}

std::string_view freed_remark(const Allocation& freed) {
  return freed.freed_by_reset ? ", which cudaDeviceReset freed" : ", which was freed";
}

std::string_view freed_cause(const Allocation& freed) {
  return freed.freed_by_reset
             ? "cudaDeviceReset frees every allocation: call it last, after all destructors, or "
               "not at all."
             : "The memory was freed before its last use, or an old pointer to it was kept.";
}

std::string function_name(const std::string& mangled) {
  std::string text = demangled(mangled);
  if (!text.ends_with(')')) return text;
  // Backwards: the parameter list, then the name up to the space after the return type.
  std::size_t end = 0;
  int depth = 0;
  for (std::size_t i = text.size(); i-- > 0;) {
    const char letter = text[i];
    if (letter == ')' || letter == '>') ++depth;
    if ((letter == '(' || letter == '<') && --depth == 0 && end == 0) end = i;
    if (letter == ' ' && depth == 0 && end > i) return text.substr(i + 1, end - i - 1);
  }
  return end == 0 ? text : text.substr(0, end);
}

std::string variable_name(const std::string& mangled) {
  const std::string text = demangled(mangled);
  const std::size_t scope = text.rfind("::");
  return scope == std::string::npos ? text : text.substr(scope + 2);
}

}  // namespace warplab::emulator
