#include "emulator/runtime/registry.hpp"

#include "emulator/runtime/api_failure.hpp"
#include "emulator/runtime/fatbin.hpp"

namespace warplab::emulator {

RegisteredModule& Registry::add_module(const void* fatbin) {
  return modules_.emplace_back(RegisteredModule{ptx_modules_in(fatbin)});
}

void Registry::add_kernel(RegisteredModule& module, const void* host_function, const char* name) {
  kernels_[host_function] = {&module, name};
}

void Registry::add_variable(RegisteredModule& module, const void* host_variable, const char* name) {
  variables_[host_variable] = {&module, name};
}

void Registry::bind_managed_variables(RegisteredModule& module) {
  for (const auto& [pointer, name] : module.managed_pointers) {
    *pointer = reinterpret_cast<void*>(symbol_in(module, name).address);
    add_variable(module, *pointer, name.c_str());
  }
}

ModuleId Registry::loaded(RegisteredModule& module) {
  if (module.id) return *module.id;
  if (module.ptx.empty()) throw Refusal{"device code that was compiled without plain PTX"};
  return module.id.emplace(device_.load(std::move(module.ptx)));
}

Symbol Registry::symbol_in(RegisteredModule& module, const std::string& name) {
  const std::optional<Symbol> symbol = device_.find_symbol(loaded(module), name);
  if (!symbol) throw Refusal{"the variable " + name + ", which is not in the PTX"};
  return *symbol;
}

RegisteredKernel& Registry::kernel(const void* host_function) {
  const auto entry = kernels_.find(host_function);
  require(entry != kernels_.end(), cudaErrorInvalidResourceHandle,
          "The function is not a __global__ one.");
  RegisteredKernel& found = entry->second;
  if (found.code == nullptr) {
    found.code = device_.find_kernel(loaded(*found.module), found.mangled_name);
  }
  require(found.code != nullptr, cudaErrorInvalidDeviceFunction,
          "The kernel has no device code: #ifdef __CUDA_ARCH__ may hide it or its launch.");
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
