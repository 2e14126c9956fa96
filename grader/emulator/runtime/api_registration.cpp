// What nvcc's generated start-up code calls.
#include "emulator/runtime/runtime.hpp"

using namespace warplab::emulator;

namespace {

cudaError_t with_module(const void* handle, auto body) {
  return query_call("nvcc's start-up code", [&](ApiCall& call) {
    body(call.runtime.registry, call.runtime.registry.module(handle));
  });
}

}  // namespace

void* __cudaRegisterFatBinary(void* wrapper) {
  void* handle = nullptr;
  query_call(__func__, [&](ApiCall& call) {
    handle = call.runtime.registry.add_module(address_of(wrapper));
  });
  return handle;
}

void __cudaRegisterFatBinaryEnd(void*) {}

void __cudaRegisterFunction(void* image, const void* handle, const void*, const char* name, int,
                            void*, void*, void*, void*, void*) {
  with_module(image, [&](Registry& registry, RegisteredModule& module) {
    registry.add_kernel(module, handle, name);
  });
}

void __cudaRegisterVar(void* image, void* handle, void*, const char* name, int, size_t, int, int) {
  with_module(image, [&](Registry& registry, RegisteredModule& module) {
    registry.add_variable(module, handle, name);
  });
}

void __cudaRegisterManagedVar(void* image, void* place_of_pointer, void*, const char* name, int,
                              size_t, int, int) {
  with_module(image, [&](Registry&, RegisteredModule& module) {
    module.managed_pointers.emplace_back(address_of(place_of_pointer), name);
  });
}

// Called before host code first uses a __managed__ variable.
char __cudaInitModule(void* image) {
  const auto bind = [](Registry& registry, RegisteredModule& module) {
    registry.bind_managed_variables(module);
  };
  return static_cast<char>(with_module(image, bind) == cudaSuccess);
}
