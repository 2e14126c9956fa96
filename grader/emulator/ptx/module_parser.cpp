#include <algorithm>
#include <bit>
#include <cstring>

#include "emulator/ptx/parser.hpp"
#include "toolchain/library_files.hpp"

namespace warplab::emulator::ptx {
namespace {

constexpr std::uint64_t kLargestVariable = std::uint64_t{1} << 40;

// name, generic(name) or either with "+ 4".
void parse_address(Lexer& lexer, Relocation& relocation) {
  relocation.symbol = lexer.name();
  if (relocation.symbol == "generic" && lexer.accept("(")) {
    relocation.symbol = lexer.name();
    lexer.expect(")");
  }
  if (lexer.accept("+") || lexer.peek() == "-") relocation.addend = lexer.literal().bits;
}

void parse_element(Lexer& lexer, Type type, Variable& variable) {
  Relocation relocation{variable.initial.size(), std::min<std::size_t>(type.bytes, 8)};
  variable.initial.resize(relocation.offset + type.bytes);
  if (lexer.at_literal()) {
    const std::uint64_t bits = lexer.literal().bits_as(type);
    if (!lexer.accept("(")) {
      std::memcpy(&variable.initial[relocation.offset], &bits, relocation.bytes);
      return;
    }
    // 0xFF00(name) is the second byte of an address.
    relocation.first_byte = std::countr_zero(bits) / 8 % 8;
    parse_address(lexer, relocation);
    lexer.expect(")");
  } else {
    parse_address(lexer, relocation);
  }
  variable.relocations.push_back(relocation);
}

void parse_initializer(Lexer& lexer, Type type, Variable& variable) {
  std::size_t depth = 0;
  do {
    while (lexer.accept("{")) ++depth;
    if (lexer.peek() != "}") parse_element(lexer, type, variable);
    while (depth > 0 && lexer.accept("}")) --depth;
  } while (depth > 0 && lexer.accept(","));
  if (depth > 0) lexer.fail("`}`");
  variable.size = std::max(variable.size, variable.initial.size());
}

std::vector<Variable> parse_parameters(Lexer& lexer) {
  std::vector<Variable> parameters;
  if (!lexer.accept("(") || lexer.accept(")")) return parameters;
  do {
    if (lexer.peek() != ".param") lexer.fail("`.param`");
    parameters.push_back(parse_variable(lexer));
  } while (lexer.accept(","));
  lexer.expect(")");
  return parameters;
}

Function parse_function(Lexer& lexer, Linkage linkage) {
  Function function;
  function.is_kernel = lexer.take() == ".entry";
  function.linkage = linkage;
  function.results = parse_parameters(lexer);
  function.name = lexer.name();
  function.parameters = parse_parameters(lexer);
  while (lexer.peek() != "{") {
    if (lexer.accept(";")) return function;
    if (lexer.accept(".maxntid") || lexer.accept(".reqntid")) {
      std::uint64_t threads = 1;
      do {
        threads = std::min<std::uint64_t>(threads * lexer.count(), function.max_threads);
      } while (lexer.accept(","));
      function.has_bounds = true;
      function.max_threads = static_cast<std::uint32_t>(threads);
    } else if (lexer.take() == ".pragma") {
      lexer.skip_past(";");
    }
  }
  function.body = lexer.braced_text();
  return function;
}

void parse_declaration(Lexer& lexer, Module& module) {
  Linkage linkage = Linkage::kInternal;
  if (lexer.accept(".extern")) linkage = Linkage::kExtern;
  if (lexer.accept(".visible")) linkage = Linkage::kVisible;
  if (lexer.accept(".weak") || lexer.accept(".common")) linkage = Linkage::kWeak;
  if (lexer.peek() == ".entry" || lexer.peek() == ".func") {
    module.functions.push_back(parse_function(lexer, linkage));
  } else if (lexer.accept(".texref") || lexer.accept(".surfref") || lexer.accept(".pragma")) {
    lexer.skip_past(";");
  } else {
    module.variables.push_back(parse_variable(lexer));
    module.variables.back().linkage = linkage;
    lexer.expect(";");
  }
}

int parse_target(Lexer& lexer) {
  int target = 0;
  for (const char letter : lexer.name().substr(0, 6)) {
    if (letter >= '0' && letter <= '9') target = 10 * target + (letter - '0');
  }
  while (lexer.accept(",")) lexer.name();
  return target;
}

}  // namespace

Variable parse_variable(Lexer& lexer) {
  Variable variable;
  const auto space = lexer.at_directive() ? space_named(lexer.peek().substr(1)) : std::nullopt;
  if (!space) lexer.fail("a declaration");
  variable.space = *space;
  lexer.take();
  Type type;
  std::size_t elements = 1;
  bool describes_pointee = false;
  while (lexer.at_directive()) {
    const std::string_view word = lexer.take().substr(1);
    if (word == "align") {
      const std::uint64_t alignment = std::bit_ceil(lexer.count(1 << 20));
      if (!describes_pointee) variable.alignment = alignment;
    }
    if (word == "attribute") {
      lexer.expect("(");
      variable.managed = lexer.peek() == ".managed";
      lexer.skip_past(")");
    }
    if (word == "ptr") describes_pointee = true;
    if (word == "v2" || word == "v4") elements = word[1] - '0';
    type = type_named(word).value_or(type);
  }
  if (type.bytes == 0) lexer.fail("a type");
  variable.name = lexer.name();
  variable.size = elements * type.bytes;
  variable.alignment = std::max(variable.alignment, variable.size);
  while (lexer.accept("[")) {
    variable.size *= lexer.peek() == "]" ? 0 : lexer.count(kLargestVariable / (variable.size + 1));
    lexer.expect("]");
  }
  if (lexer.accept("=")) parse_initializer(lexer, type, variable);
  return variable;
}

Module parse_module(std::string_view text) {
  Module module;
  module.text = text;
  Lexer lexer(text, text);
  lexer.expect(".version");
  lexer.literal();
  while (!lexer.at_end()) {
    if (lexer.accept(".target")) {
      module.target = parse_target(lexer);
    } else if (lexer.accept(".address_size")) {
      lexer.expect("64");
    } else if (lexer.accept(".file")) {
      SourceFile& file = module.files[lexer.count()];
      file.path = lexer.quoted();
      file.is_library = is_library_path(file.path);
      while (lexer.accept(",")) lexer.literal();
    } else if (lexer.accept(".section")) {
      lexer.take();
      lexer.braced_text();
    } else if (lexer.accept(".alias")) {
      const std::string_view alias = lexer.name();
      lexer.expect(",");
      module.aliases[alias] = lexer.name();
      lexer.expect(";");
    } else {
      parse_declaration(lexer, module);
    }
  }
  return module;
}

}  // namespace warplab::emulator::ptx
