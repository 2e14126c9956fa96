#include "emulator/program/linker.hpp"

#include <fmt/core.h>

#include <cstring>
#include <stdexcept>

#include "emulator/memory/wording.hpp"
#include "emulator/ptx/parser.hpp"

namespace warplab::emulator {
namespace {

Address allocate_variable(const ptx::Variable& variable, DeviceMemory& memory) {
  MemoryKind kind = variable.managed ? MemoryKind::kManagedVariable : MemoryKind::kVariable;
  if (variable.space == Space::kConstant) kind = MemoryKind::kConstant;
  const Address address = memory.allocate(kind, variable.size);
  const std::string name = variable_name(std::string(variable.name));
  if (address == 0) {
    throw std::runtime_error(fmt::format("The variable `{}` does not fit in device memory", name));
  }
  memory.find(address)->name = name;
  return address;
}

}  // namespace

LinkedModules::LinkedModules(std::vector<std::string> texts, DeviceMemory& memory)
    : texts_(std::move(texts)) {
  for (const std::string& text : texts_) modules_.push_back(ptx::parse_module(text));
  for (const ptx::Module& module : modules_) {
    Names& internal = internal_[&module];
    for (const ptx::Function& function : module.functions) {
      if (function.body.empty()) continue;
      const Address address = kFunctionWindow.base + 16 * definitions_.size();
      define(function.name, function.linkage, {&module, &function, nullptr, address});
    }
    for (const ptx::Variable& variable : module.variables) {
      if (variable.space == Space::kShared) {
        const bool dynamic = variable.linkage == ptx::Linkage::kExtern;
        define(variable.name, dynamic ? ptx::Linkage::kInternal : variable.linkage,
               {&module, nullptr, &variable});
      } else if (variable.linkage != ptx::Linkage::kExtern) {
        define(variable.name, variable.linkage,
               {&module, nullptr, &variable, allocate_variable(variable, memory)});
      }
    }
    for (const auto& [alias, name] : module.aliases) {
      const Definition* definition = find(module, name);
      if (definition == nullptr) continue;
      internal.emplace(alias, definition);
      visible_.emplace(alias, definition);
    }
  }
  initialize_variables(memory, false);
}

void LinkedModules::define(std::string_view name, ptx::Linkage linkage,
                           const Definition& definition) {
  const Definition* added = &definitions_.emplace_back(definition);
  if (linkage == ptx::Linkage::kInternal) {
    internal_[definition.module][name] = added;
  } else if (linkage == ptx::Linkage::kVisible || !visible_.contains(name)) {
    visible_[name] = added;
  }
}

const Definition* LinkedModules::find(const ptx::Module& module, std::string_view name) const {
  for (const Names* names : {&internal_.at(&module), &visible_}) {
    const auto found = names->find(name);
    if (found != names->end()) return found->second;
  }
  return nullptr;
}

const Definition* LinkedModules::find(std::string_view name) const {
  for (const ptx::Module& module : modules_) {
    if (const Definition* definition = find(module, name)) return definition;
  }
  return nullptr;
}

void LinkedModules::initialize_variables(DeviceMemory& memory, bool clear_first) const {
  for (const Definition& definition : definitions_) {
    if (definition.variable == nullptr || definition.address == 0) continue;
    const ptx::Variable& variable = *definition.variable;
    if (clear_first) memory.fill(definition.address, 0, variable.size);
    std::byte* data = memory.find(definition.address)->data;
    std::copy(variable.initial.begin(), variable.initial.end(), data);
    for (const ptx::Relocation& relocation : variable.relocations) {
      const Definition* target = find(*definition.module, relocation.symbol);
      const Address address = target != nullptr ? target->address + relocation.addend : 0;
      const Address part = address >> (8 * relocation.first_byte);
      std::memcpy(data + relocation.offset, &part, relocation.bytes);
    }
  }
}

}  // namespace warplab::emulator
