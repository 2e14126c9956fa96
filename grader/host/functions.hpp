// The runtime's functions as types and numbers.
#pragma once

// Some are defined by programs that export them.
#pragma GCC visibility push(default)
#include <cuda_runtime_api.h>

// What the public headers leave out. A pointer that the runtime only keeps is a void* here.
extern "C" {
void* __cudaRegisterFatBinary(void* wrapper);
void __cudaRegisterFatBinaryEnd(void* image);
void __cudaUnregisterFatBinary(void* image);
void __cudaRegisterFunction(void* image, const void* handle, const void* device_function,
                            const char* name, int, void*, void*, void*, void*, void*);
void __cudaRegisterVar(void* image, void* handle, void* address, const char* name, int external,
                       size_t bytes, int constant, int global);
void __cudaRegisterManagedVar(void* image, void* place_of_pointer, void* address, const char* name,
                              int external, size_t bytes, int constant, int global);
char __cudaInitModule(void* image);
unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes,
                                     cudaStream_t stream);
cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* shared_bytes, void* stream);
cudaError_t __cudaGetKernel(const void** handle, const void* function);
cudaError_t __cudaLaunchKernel(const void* handle, dim3 grid, dim3 block, void** arguments,
                               size_t shared_bytes, cudaStream_t stream);
cudaError_t cudaProfilerStart();
cudaError_t cudaProfilerStop();
#if CUDART_VERSION >= 13000
// The names that older textbooks use.
cudaError_t cudaThreadSynchronize();
cudaError_t cudaThreadExit();
#endif
}
#pragma GCC visibility pop

#include <algorithm>
#include <cstdint>
#include <string_view>

// After the headers' own renaming.
#define WARPLAB_NAME_OF(function) WARPLAB_QUOTED(function)
#define WARPLAB_QUOTED(text) #text

// Defines the C function `name` to be `target`, which has the same type, with no need to spell out
// its parameters: the dynamic linker asks for it.
#define WARPLAB_DEFINE_AS(name, ...)                                                               \
  extern "C" [[gnu::visibility("hidden")]] auto* choose_##name() {                                 \
    return reinterpret_cast<void (*)()>(&__VA_ARGS__);                                             \
  }                                                                                                \
  extern "C" [[gnu::ifunc("choose_" #name), gnu::visibility("default")]] void chosen_##name() asm( \
      #name);

namespace warplab::host {

// In the table's order.
inline constexpr std::string_view kFunctionNames[] = {
#define FREE(how, name) WARPLAB_NAME_OF(name),
#define COUNTED(how, name, ...) WARPLAB_NAME_OF(name),
#include "host/function_table.hpp"
};

consteval std::uint16_t number_of(std::string_view name) {
  return std::ranges::find(kFunctionNames, name) - std::begin(kFunctionNames);
}
#define WARPLAB_NUMBER_OF(function) warplab::host::number_of(WARPLAB_NAME_OF(function))

}  // namespace warplab::host
