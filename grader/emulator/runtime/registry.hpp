// The kernels and variables that nvcc's start-up code announces, by their host addresses.
#pragma once

#include <deque>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "emulator/launch/gpu.hpp"
#include "emulator/runtime/program_link.hpp"

namespace warplab::emulator {

struct RegisteredModule;

struct RegisteredKernel {
  RegisteredModule* module = nullptr;
  std::string mangled_name;
  const Kernel* code = nullptr;
  std::optional<std::size_t> dynamic_shared_limit;  // from cudaFuncSetAttribute
};

struct RegisteredModule {
  std::vector<std::string> ptx;  // given to the device at first use
  std::optional<ModuleId> id;
  std::unordered_map<Address, RegisteredKernel> children;         // those that kernels launch
  bool is_linked = false;                                         // from relocatable code
  std::vector<std::pair<Address, std::string>> managed_pointers;  // where the program keeps them
};

class Registry {
 public:
  Registry(Gpu& gpu, ProgramLink& program) : gpu_(gpu), program_(program) {}

  // A handle is a module's number, counted from 1. `module` throws ApiFailure for any other.
  void* add_module(Address fatbin);
  RegisteredModule& module(const void* handle);
  void add_kernel(RegisteredModule& module, const void* host_function, const char* name);
  void add_variable(RegisteredModule& module, const void* host_variable, const char* name);
  // Points the host's view of the module's __managed__ variables at their storage.
  void bind_managed_variables(RegisteredModule& module);

  // Both throw ApiFailure for an address that was not announced.
  RegisteredKernel& kernel(const void* host_function);
  // By its address in device code.
  RegisteredKernel& child_kernel(RegisteredModule& module, Address address);
  Symbol variable(const void* host_variable);

 private:
  ModuleId loaded(RegisteredModule& module);
  Symbol symbol_in(RegisteredModule& module, const std::string& name);

  Gpu& gpu_;
  ProgramLink& program_;
  std::deque<RegisteredModule> modules_;
  std::unordered_map<const void*, RegisteredKernel> kernels_;
  std::unordered_map<const void*, std::pair<RegisteredModule*, std::string>> variables_;
};

}  // namespace warplab::emulator
