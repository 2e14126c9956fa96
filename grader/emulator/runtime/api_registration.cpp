// What nvcc's generated start-up code calls.
#include "emulator/runtime/runtime.hpp"

using namespace warplab::emulator;

namespace {

RegisteredModule& module_of(void** handle) { return *reinterpret_cast<RegisteredModule*>(handle); }

}  // namespace

extern "C" void** __cudaRegisterFatBinary(void* fatbin) {
  const ApiCall call(__func__);
  call.runtime.sites.add_program_image(fatbin);
  return reinterpret_cast<void**>(&call.runtime.registry.add_module(fatbin));
}

extern "C" void __cudaRegisterFatBinaryEnd(void**) {}

// Modules stay, since destructors that run later may still launch their kernels.
extern "C" void __cudaUnregisterFatBinary(void**) {}

extern "C" void __cudaRegisterFunction(void** module, const char* host_function, char*,
                                       const char* name, int, uint3*, uint3*, dim3*, dim3*, int*) {
  ApiCall(__func__).runtime.registry.add_kernel(module_of(module), host_function, name);
}

extern "C" void __cudaRegisterVar(void** module, char* host_variable, char*, const char* name, int,
                                  size_t, int, int) {
  ApiCall(__func__).runtime.registry.add_variable(module_of(module), host_variable, name);
}

extern "C" void __cudaRegisterManagedVar(void** module, void** host_pointer, char*,
                                         const char* name, int, size_t, int, int) {
  module_of(module).managed_pointers.emplace_back(host_pointer, name);
}

// Called before host code first uses a __managed__ variable.
extern "C" char __cudaInitModule(void** module) {
  const cudaError_t status = query_call(__func__, [&](ApiCall& call) {
    call.runtime.registry.bind_managed_variables(module_of(module));
  });
  return static_cast<char>(status == cudaSuccess);
}
