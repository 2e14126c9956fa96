// The account of what modules do with the runtime, kept alike on a card and on the emulator.
// host/function_table.hpp says which of these functions goes with each call.
#pragma once

#include <functional>
#include <map>
#include <string>

#include "support/descriptor.hpp"
#include "worker/protocol.hpp"
#include "worker/runtime.hpp"

namespace warplab {

struct Account {
  struct Variable {
    const void* handle = nullptr;
    std::size_t bytes = 0;
    bool constant = false;
  };

  const Descriptor* channel = nullptr;  // for notices
  RunSettings settings;                 // of the present run
  Usage usage;                          // of the present run
  std::map<Address, std::uint64_t> device_allocations;
  std::map<std::string, const void*> kernels;  // by mangled name
  std::map<std::string, Variable> variables;
  int open_captures = 0;
  Usage captured;                       // since none was open
  std::map<const void*, Usage> graphs;  // executable ones too
};

Account& account();

namespace costs {

struct Call {
  std::function<cudaError_t()> make;
  cudaStream_t stream = nullptr;
};

// An end of a copy that is a symbol or an array.
inline constexpr const void* kOnDevice = nullptr;

inline std::size_t bytes_in(cudaExtent extent) {
  return extent.width * extent.height * extent.depth;
}

// Each makes the call, unless the run's settings leave it out.
cudaError_t note_kernel(const Call& call, const char* name, const void* handle);
cudaError_t note_variable(const Call& call, const char* name, const Account::Variable& variable);
cudaError_t launch(const Call& call, dim3 grid, dim3 block, std::size_t shared_bytes);
cudaError_t launch(const Call& call, const cudaLaunchConfig_t* shape);
cudaError_t allocate(const Call& call, void* const* pointer, std::size_t bytes);
// Memory that the host can reach too.
cudaError_t allocate_for_both(const Call& call, void* const* pointer, std::size_t bytes);
cudaError_t pin(const Call& call, std::size_t bytes);
cudaError_t release(const Call& call, const void* pointer);
cudaError_t copy(const Call& call, const void* to, const void* from, std::size_t bytes,
                 cudaMemcpyKind kind = cudaMemcpyDefault);
cudaError_t fill(const Call& call, std::size_t bytes);
cudaError_t create_stream(const Call& call, unsigned& flags);
cudaError_t begin_capture(const Call& call);
cudaError_t end_capture(const Call& call, const cudaGraph_t* graph);
cudaError_t instantiate(const Call& call, const cudaGraphExec_t* ready, cudaGraph_t graph);
cudaError_t launch_graph(const Call& call, cudaGraphExec_t ready);

template <class Parameters>
cudaError_t copy(const Call& call, const Parameters* wanted) {
  if (wanted == nullptr) return call.make();
  return copy(call, wanted->dstPtr.ptr, wanted->srcPtr.ptr, bytes_in(wanted->extent));
}

}  // namespace costs
}  // namespace warplab
