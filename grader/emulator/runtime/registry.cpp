#include "emulator/runtime/registry.hpp"

#include "emulator/runtime/api_failure.hpp"
#include "emulator/runtime/fatbin.hpp"

namespace warplab::emulator {

void* Registry::add_module(Address fatbin) {
  RegisteredModule& added = modules_.emplace_back();
  added.ptx = ptx_modules_in(fatbin, program_, added.is_linked);
  return reinterpret_cast<void*>(modules_.size());
}

RegisteredModule& Registry::module(const void* handle) {
  const std::size_t index = reinterpret_cast<std::size_t>(handle) - 1;
  require(index < modules_.size(), cudaErrorInvalidResourceHandle,
          "No such module was registered.");
  return modules_[index];
}

void Registry::add_kernel(RegisteredModule& module, const void* host_function, const char* name) {
  kernels_.emplace(host_function, RegisteredKernel{&module, name});
}

void Registry::add_variable(RegisteredModule& module, const void* host_variable, const char* name) {
  variables_[host_variable] = {&module, name};
}

void Registry::bind_managed_variables(RegisteredModule& module) {
  for (const auto& [pointer, name] : module.managed_pointers) {
    const Address address = symbol_in(module, name).address;
    program_.write(pointer, std::as_bytes(std::span(&address, 1)));
    add_variable(module, reinterpret_cast<void*>(address), name.c_str());
  }
}

ModuleId Registry::loaded(RegisteredModule& module) {
  if (module.id) return *module.id;
  if (module.ptx.empty()) throw Refusal{"device code that was compiled without plain PTX"};
  return module.id.emplace(gpu_.load(std::move(module.ptx), module.is_linked));
}

Symbol Registry::symbol_in(RegisteredModule& module, const std::string& name) {
  const std::optional<Symbol> symbol = gpu_.find_symbol(loaded(module), name);
  if (!symbol) throw Refusal{"the variable " + name + ", which is not in the PTX"};
  return *symbol;
}

RegisteredKernel& Registry::kernel(const void* host_function) {
  const auto entry = kernels_.find(host_function);
  require(entry != kernels_.end(), cudaErrorInvalidResourceHandle,
          "The function is not a __global__ one.");
  RegisteredKernel& found = entry->second;
  if (found.code == nullptr) {
    found.code = gpu_.find_kernel(loaded(*found.module), found.mangled_name);
  }
  require(found.code != nullptr, cudaErrorInvalidDeviceFunction,
          "The kernel has no device code: #ifdef __CUDA_ARCH__ may hide it or its launch.");
  return found;
}

RegisteredKernel& Registry::child_kernel(RegisteredModule& module, Address address) {
  RegisteredKernel& found = module.children[address];
  if (found.code == nullptr) {
    found = {&module, std::string(gpu_.name_of_kernel(loaded(module), address))};
    found.code = gpu_.find_kernel(loaded(module), found.mangled_name);
  }
  require(found.code != nullptr, cudaErrorInvalidDeviceFunction,
          "A kernel launches a function that is no kernel.");
  return found;
}

Symbol Registry::variable(const void* host_variable) {
  const auto entry = variables_.find(host_variable);
  require(entry != variables_.end(), cudaErrorInvalidSymbol,
          "Pass the __device__ or __constant__ variable itself: not &variable, not its name in "
          "quotes and not a pointer into it.");
  return symbol_in(*entry->second.first, entry->second.second);
}

}  // namespace warplab::emulator
