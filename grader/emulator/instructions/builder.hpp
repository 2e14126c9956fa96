#pragma once

#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "emulator/program/linker.hpp"
#include "emulator/program/program.hpp"

namespace warplab::emulator {

// Thrown while a statement is decoded. The statement becomes an instruction that refuses to run.
struct Refusal {
  std::string feature;  // empty for "this instruction"
};

// What all functions of a program share while they are decoded.
class ProgramBuilder {
 public:
  ProgramBuilder(const LinkedModules& modules, Program& program)
      : modules_(modules), program_(program) {}

  void build(const Definition& kernel);

  const LinkedModules& modules() const { return modules_; }
  Program& program() { return program_; }

  Operand constant(std::uint64_t bits, unsigned bytes);
  std::uint32_t line_index(const ptx::Origin& origin);
  Address shared_address(const ptx::Variable& variable);
  Address reserved_shared_address();
  // Adds the function to those that will be decoded.
  std::uint32_t function_index(const Definition& function);
  // A pointer may lead to any function.
  void add_every_function();

 private:
  const LinkedModules& modules_;
  Program& program_;
  std::vector<const Definition*> functions_;
  std::map<std::pair<std::uint64_t, unsigned>, std::uint32_t> constants_;
  std::map<SourceLine, std::uint32_t> lines_;
  std::map<const char*, std::size_t> shared_slots_;  // by where the name stands in the text
};

class FunctionBuilder {
 public:
  FunctionBuilder(ProgramBuilder& owner, const Definition& definition);

  Function build();

  ProgramBuilder& owner() { return owner_; }
  const ptx::Body& body() const { return body_; }
  const Definition* find(std::string_view name) const;
  bool is_read(const ptx::Value& value) const;

  Operand new_register(unsigned bytes);
  Operand carry_register() { return carry_ ? carry_ : carry_ = new_register(4); }
  // Where the body's variable lies among the kernel's parameters, or else in the call frame.
  bool is_kernel_parameter(std::uint32_t variable) const;
  const Placed& place_of(std::uint32_t variable) const { return places_[variable]; }
  std::uint32_t local_slot(std::uint32_t variable);

 private:
  void place_variables();
  void decode(const ptx::Statement& statement);
  void cut_segments(const std::vector<std::uint32_t>& statement_starts);
  // Whether any of its lines is the user's own.
  bool is_users() const;
  void analyse();
  // Each goes before the instruction at its place.
  void insert_loads(const std::multimap<std::uint32_t, Instruction>& loads);

  ProgramBuilder& owner_;
  Program& program_;
  const Definition& definition_;
  ptx::Body body_;
  Function function_;
  Operand carry_;
  std::vector<std::uint32_t> reads_;
  std::vector<Placed> places_;
  std::map<std::uint32_t, std::uint32_t> local_slots_;
};

}  // namespace warplab::emulator
