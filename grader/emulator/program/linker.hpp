#pragma once

#include <deque>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "emulator/memory/device_memory.hpp"
#include "emulator/ptx/syntax.hpp"

namespace warplab::emulator {

// A function or a variable.
struct Definition {
  const ptx::Module* module = nullptr;
  const ptx::Function* function = nullptr;
  const ptx::Variable* variable = nullptr;
  Address address = 0;  // a shared variable has none: each kernel places it anew
};

// Modules that see each other's visible names, with their variables in device memory.
class LinkedModules {
 public:
  LinkedModules(std::vector<std::string> texts, DeviceMemory& memory);

  // What `name` means in `module`; null when nothing defines it.
  const Definition* find(const ptx::Module& module, std::string_view name) const;
  // The same for the host, which sees the internal names of every module.
  const Definition* find(std::string_view name) const;
  const std::deque<Definition>& definitions() const { return definitions_; }

  void initialize_variables(DeviceMemory& memory, bool clear_first) const;

 private:
  using Names = std::unordered_map<std::string_view, const Definition*>;
  void define(std::string_view name, ptx::Linkage linkage, const Definition& definition);

  std::vector<std::string> texts_;
  std::deque<ptx::Module> modules_;
  std::deque<Definition> definitions_;
  std::unordered_map<const ptx::Module*, Names> internal_;
  Names visible_;
};

}  // namespace warplab::emulator
