// PTX as written. Every string_view points into the module's text.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace warplab::emulator {

enum class Space : std::uint8_t { kGeneric, kGlobal, kShared, kConstant, kLocal, kParameter };

struct Type {
  // Untyped bits count as unsigned. A 4-byte half or bfloat is a packed pair.
  enum Kind : std::uint8_t { kUnsigned, kSigned, kFloat, kHalf, kBfloat, kPredicate };
  Kind kind = kUnsigned;
  std::uint8_t bytes = 0;

  bool operator==(const Type&) const = default;
  bool is_integer() const { return kind <= kSigned; }
  bool is_half() const { return kind == kHalf || kind == kBfloat; }
};

namespace ptx {

// Both take a name without its dot: "u32", "shared".
std::optional<Type> type_named(std::string_view name);
std::optional<Space> space_named(std::string_view name);

struct Value {
  enum Kind : std::uint8_t {
    kSymbol,  // a name that the function does not declare
    kRegister,
    kVariable,
    kLabel,
    kJumpTable,
    kInteger,
    kFloat,
    kDouble,
    kVector,  // {a, b}, or a|b
    kList,    // (a, b)
  };
  Kind kind = kSymbol;
  bool negated = false;
  std::uint32_t index = 0;  // into the body's registers, variables, statements or jump tables
  std::uint64_t bits = 0;   // a literal, or the offset added to a name
  std::string_view name;
  std::vector<Value> items;

  bool is_literal() const { return kind >= kInteger && kind <= kDouble; }
  // A literal, converted to `type`.
  std::uint64_t bits_as(Type type) const;
};

// A place in an initializer that holds bytes of another symbol's address.
struct Relocation {
  std::size_t offset = 0;
  std::size_t bytes = 0;
  std::size_t first_byte = 0;
  std::string_view symbol;
  std::uint64_t addend = 0;
};

enum class Linkage : std::uint8_t { kInternal, kExtern, kWeak, kVisible };

struct Variable {
  std::string_view name;
  Space space = Space::kGlobal;
  Linkage linkage = Linkage::kInternal;
  bool managed = false;
  std::size_t size = 0;
  std::size_t alignment = 1;
  std::vector<std::byte> initial;  // may stop short of `size`
  std::vector<Relocation> relocations;
};

struct Function {
  std::string_view name;
  bool is_kernel = false;
  Linkage linkage = Linkage::kInternal;
  std::vector<Variable> parameters;
  std::vector<Variable> results;
  std::uint32_t max_threads = 1024;
  bool has_bounds = false;
  std::string_view body;  // with its braces; empty in a declaration
};

struct SourceFile {
  std::string path;
  bool is_library = false;
};

struct Module {
  std::string_view text;
  int target = 0;
  std::vector<Variable> variables;
  std::vector<Function> functions;
  std::map<std::string_view, std::string_view> aliases;
  std::map<std::uint64_t, SourceFile> files;
};

struct Origin {
  const SourceFile* file = nullptr;  // the innermost of the user's own; null when there is none
  int line = 0;
  bool in_library = true;  // the statement itself was written in a library
  bool is_guess = false;
};

struct Statement {
  std::string_view opcode;  // with its modifiers: "add.rn.f32"
  std::optional<Value> guard;
  std::vector<Value> operands;
  Origin origin;
  bool is_target = false;      // of a branch
  const char* text = nullptr;  // where it is written
};

struct Body {
  std::vector<Statement> statements;  // the last is always a `ret`
  std::vector<std::uint8_t> register_bytes;
  std::vector<Variable> variables;  // parameters, results, then the body's own
  std::vector<std::vector<Value>> jump_tables;
};

}  // namespace ptx
}  // namespace warplab::emulator
