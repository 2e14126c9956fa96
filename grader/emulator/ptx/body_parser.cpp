#include <array>
#include <charconv>
#include <unordered_map>

#include "emulator/ptx/parser.hpp"

namespace warplab::emulator::ptx {
namespace {

constexpr int kDeepestOperand = 4;

class BodyParser {
 public:
  BodyParser(const Module& module, const Function& function)
      : module_(module), lexer_(module.text, function.body) {
    for (const Variable& parameter : function.parameters) declare(parameter);
    for (const Variable& result : function.results) declare(result);
  }

  Body parse() {
    while (!lexer_.at_end()) parse_item();
    add({.opcode = "ret"});
    // Labels may be used before they are declared, so names are looked up last.
    for (std::size_t i = 0; i < body_.statements.size(); ++i) {
      Statement& statement = body_.statements[i];
      if (statement.guard) resolve(*statement.guard, statement_scopes_[i]);
      for (Value& operand : statement.operands) resolve(operand, statement_scopes_[i]);
    }
    for (std::size_t i = 0; i < body_.jump_tables.size(); ++i) {
      for (Value& label : body_.jump_tables[i]) resolve(label, table_scopes_[i]);
    }
    return std::move(body_);
  }

 private:
  struct Meaning {
    Value::Kind kind;
    std::size_t index;
  };
  struct RegisterRange {  // %r<9>
    std::uint64_t count;
    std::uint8_t bytes;
  };
  struct Scope {
    std::size_t parent = 0;
    std::unordered_map<std::string_view, Meaning> names;
    std::map<std::string_view, RegisterRange> ranges;
  };
  using Position = std::array<std::uint64_t, 3>;  // file, line, column

  void parse_item() {
    if (lexer_.accept("{")) {
      scopes_.push_back({scope_});
      scope_ = scopes_.size() - 1;
    } else if (lexer_.accept("}")) {
      scope_ = scopes_[scope_].parent;
    } else if (lexer_.accept(".loc")) {
      parse_location();
    } else if (lexer_.accept(".reg")) {
      parse_registers();
    } else if (lexer_.accept(".pragma")) {
      lexer_.skip_past(";");
    } else if (lexer_.at_directive()) {
      declare(parse_variable(lexer_));
      lexer_.expect(";");
    } else if (!lexer_.accept(";")) {
      parse_statement_or_label();
    }
  }

  Position parse_position() { return {lexer_.count(), lexer_.count(INT32_MAX), lexer_.count()}; }

  void parse_location() {
    const Position position = parse_position();
    Origin origin;
    while (lexer_.accept(",")) {
      if (lexer_.accept("inlined_at")) {
        const Position caller = parse_position();
        const auto known = origins_.find(caller);
        origin = known != origins_.end() ? known->second : origin_at(caller, {});
      } else {
        lexer_.expect("function_name");
        lexer_.name();
        if (lexer_.accept("+")) lexer_.count();
      }
    }
    // Line 0 marks code that the compiler merged or moved: the line before is the best guess.
    if (position[1] == 0 && origin_.file != nullptr) {
      origin_.is_guess = true;
      return;
    }
    origin_ = origins_[position] = origin_at(position, origin);
  }

  Origin origin_at(const Position& position, const Origin& caller) const {
    const auto file = module_.files.find(position[0]);
    if (file == module_.files.end() || file->second.is_library) return {caller.file, caller.line};
    return {&file->second, static_cast<int>(position[1]), false};
  }

  void parse_registers() {
    std::uint8_t bytes = 0;
    while (lexer_.at_directive())
      bytes = type_named(lexer_.take().substr(1)).value_or(Type{}).bytes;
    do {
      const std::string_view name = lexer_.name();
      if (lexer_.accept("<")) {
        scopes_[scope_].ranges[name] = {lexer_.count(), bytes};
        lexer_.expect(">");
      } else {
        scopes_[scope_].names[name] = new_register(bytes);
      }
    } while (lexer_.accept(","));
    lexer_.expect(";");
  }

  Meaning new_register(std::uint8_t bytes) {
    body_.register_bytes.push_back(bytes);
    return {Value::kRegister, body_.register_bytes.size() - 1};
  }

  void declare(const Variable& variable) {
    scopes_[scope_].names[variable.name] = {Value::kVariable, body_.variables.size()};
    body_.variables.push_back(variable);
  }

  void parse_statement_or_label() {
    Statement statement;
    if (lexer_.accept("@")) statement.guard = parse_value(0);
    statement.opcode = lexer_.name();
    statement.text = statement.opcode.data();
    if (lexer_.accept(":")) return parse_label(statement.opcode);
    if (!lexer_.accept(";")) statement.operands = parse_values(";", 0);
    add(std::move(statement));
  }

  void parse_label(std::string_view name) {
    if (lexer_.accept(".branchtargets")) {
      scopes_[scope_].names[name] = {Value::kJumpTable, body_.jump_tables.size()};
      body_.jump_tables.push_back(parse_values(";", 0));
      table_scopes_.push_back(scope_);
    } else if (lexer_.accept(".callprototype") || lexer_.accept(".calltargets")) {
      lexer_.skip_past(";");
    } else {
      scopes_[scope_].names[name] = {Value::kLabel, body_.statements.size()};
    }
  }

  void add(Statement statement) {
    statement.origin = origin_;
    body_.statements.push_back(std::move(statement));
    statement_scopes_.push_back(scope_);
  }

  std::vector<Value> parse_values(std::string_view close, int depth) {
    std::vector<Value> values;
    if (lexer_.accept(close)) return values;
    do {
      values.push_back(parse_value(depth));
      if (lexer_.accept("|")) {
        values.back() = {.kind = Value::kVector, .items = {values.back(), parse_value(depth)}};
      }
    } while (lexer_.accept(","));
    lexer_.expect(close);
    return values;
  }

  Value parse_value(int depth) {
    if (depth > kDeepestOperand) lexer_.fail("a simpler operand");
    if (lexer_.accept("{")) return {.kind = Value::kVector, .items = parse_values("}", depth + 1)};
    if (lexer_.accept("(")) return {.kind = Value::kList, .items = parse_values(")", depth + 1)};
    if (lexer_.accept("[")) {
      std::vector<Value> items = parse_values("]", depth + 1);
      return items.size() == 1 ? items[0] : Value{.kind = Value::kList, .items = items};
    }
    Value value;
    if (lexer_.at_literal()) {
      value = lexer_.literal();
    } else {
      value.negated = lexer_.accept("!");
      value.name = lexer_.name();
    }
    while (lexer_.accept("+") || lexer_.peek() == "-") value.bits += lexer_.literal().bits;
    return value;
  }

  // The registers of a range get their numbers when first used.
  const Meaning* find(Scope& scope, std::string_view name) {
    const auto known = scope.names.find(name);
    if (known != scope.names.end()) return &known->second;
    const std::size_t digits = name.find_last_not_of("0123456789") + 1;
    const auto range = scope.ranges.find(name.substr(0, digits));
    std::uint64_t number = UINT64_MAX;
    std::from_chars(name.data() + digits, name.data() + name.size(), number);
    if (range == scope.ranges.end() || number >= range->second.count) return nullptr;
    return &(scope.names[name] = new_register(range->second.bytes));
  }

  void resolve(Value& value, std::size_t scope) {
    for (Value& item : value.items) resolve(item, scope);
    if (value.kind != Value::kSymbol) return;
    const Meaning* meaning = find(scopes_[scope], value.name);
    while (meaning == nullptr && scope != 0) {
      scope = scopes_[scope].parent;
      meaning = find(scopes_[scope], value.name);
    }
    if (meaning == nullptr) return;
    value.kind = meaning->kind;
    value.index = static_cast<std::uint32_t>(meaning->index);
    if (value.kind == Value::kLabel) body_.statements[value.index].is_target = true;
  }

  const Module& module_;
  Lexer lexer_;
  Body body_;
  std::vector<Scope> scopes_{1};
  std::size_t scope_ = 0;
  std::vector<std::size_t> statement_scopes_;
  std::vector<std::size_t> table_scopes_;
  Origin origin_;
  std::map<Position, Origin> origins_;
};

}  // namespace

Body parse_body(const Module& module, const Function& function) {
  return BodyParser(module, function).parse();
}

}  // namespace warplab::emulator::ptx
