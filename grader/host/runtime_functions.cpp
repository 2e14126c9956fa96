// The CUDA runtime as a program on the emulator sees it.
#include <link.h>

#include <filesystem>
#include <map>
#include <utility>

#include "host/client.hpp"
#include "host/error_names.hpp"

#define DEFINE_SENT(name) WARPLAB_DEFINE_AS(name, WARPLAB_SENT(name))
#define DEFINE_WRAPPED(name)
#define DEFINE_LOCAL(name)
#define DEFINE_LACKING(name)
#define FREE(how, name) DEFINE_##how(name)
#define COUNTED(how, name, ...) DEFINE_##how(name)
#include "host/function_table.hpp"

using namespace warplab::host;

namespace {

struct Pushed {
  Launch launch;
  // By the time of the launch itself, the innermost line on the stack is the kernel's definition.
  Stack stack;
};

// Several, because a kernel's arguments may launch kernels themselves.
thread_local std::vector<Pushed> pushed_launches;
thread_local Stack popped_stack;

void announce_image_around(const void* address) {
  const auto visit = [](dl_phdr_info* info, std::size_t, void* wanted) {
    std::uint64_t begin = UINT64_MAX;
    std::uint64_t end = 0;
    for (const auto& segment : std::span(info->dlpi_phdr, info->dlpi_phnum)) {
      if (segment.p_type != PT_LOAD) continue;
      begin = std::min(begin, info->dlpi_addr + segment.p_vaddr);
      end = std::max(end, info->dlpi_addr + segment.p_vaddr + segment.p_memsz);
    }
    if (reinterpret_cast<std::uint64_t>(wanted) - begin >= end - begin) return 0;
    const std::string path = info->dlpi_name[0] != '\0'
                                 ? info->dlpi_name
                                 : std::filesystem::read_symlink("/proc/self/exe").string();
    Turn().connection.put(FromProgram::kImage, Image{{begin, end - begin}, info->dlpi_addr}, path);
    return 1;
  };
  ::dl_iterate_phdr(visit, const_cast<void*>(address));
}

const std::vector<std::uint32_t>& parameter_sizes(const void* kernel) {
  static auto& known = *new std::map<const void*, std::vector<std::uint32_t>>;
  Turn turn;
  const auto [entry, is_new] = known.try_emplace(kernel);
  if (is_new) {
    turn.connection.put(FromProgram::kParameterSizes, Stack(), 0.0, kernel);
    turn.await_return();
    entry->second = turn.connection.get<std::vector<std::uint32_t>>();
  }
  return entry->second;
}

cudaError_t launch_kernel(const Launch& launch, void** arguments) {
  if (!Turn::is_possible()) return noted(cudaErrorInitializationError);
  const Stack stack = popped_stack.empty() ? capture_stack() : std::exchange(popped_stack, {});
  std::string bytes;
  for (const std::uint32_t size : parameter_sizes(launch.kernel)) {
    if (arguments != nullptr) bytes.append(static_cast<const char*>(*arguments++), size);
  }
  await_host_function(false);
  Turn turn;
  turn.connection.put(FromProgram::kLaunch, stack, seconds_worked, launch, bytes);
  turn.await_return();
  return noted(turn.connection.get<cudaError_t>());
}

}  // namespace

void* __cudaRegisterFatBinary(void* wrapper) {
  announce_image_around(wrapper);
  return WARPLAB_SENT(__cudaRegisterFatBinary)(wrapper);
}

void __cudaRegisterFatBinaryEnd(void*) {}

// Modules stay, since destructors that run later may still launch their kernels.
void __cudaUnregisterFatBinary(void*) {}

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes,
                                     cudaStream_t stream) {
  pushed_launches.push_back({{nullptr, grid, block, shared_bytes, stream}, capture_stack()});
  return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* shared_bytes,
                                       void* stream) {
  if (pushed_launches.empty()) return noted(cudaErrorMissingConfiguration);
  Pushed& pushed = pushed_launches.back();
  *grid = pushed.launch.grid;
  *block = pushed.launch.block;
  *shared_bytes = pushed.launch.shared_bytes;
  *static_cast<cudaStream_t*>(stream) = pushed.launch.stream;
  popped_stack = std::move(pushed.stack);
  pushed_launches.pop_back();
  return cudaSuccess;
}

// CUDA 13 launches through a handle, for which the host function's address serves.
cudaError_t __cudaGetKernel(const void** handle, const void* function) {
  *handle = function;
  return cudaSuccess;
}

cudaError_t __cudaLaunchKernel(const void* handle, dim3 grid, dim3 block, void** arguments,
                               size_t shared_bytes, cudaStream_t stream) {
  return launch_kernel({handle, grid, block, shared_bytes, stream}, arguments);
}

cudaError_t cudaLaunchKernel(const void* func, dim3 gridDim, dim3 blockDim, void** args,
                             size_t sharedMem, cudaStream_t stream) {
  return launch_kernel({func, gridDim, blockDim, sharedMem, stream}, args);
}

cudaError_t cudaLaunchCooperativeKernel(const void* func, dim3 gridDim, dim3 blockDim, void** args,
                                        size_t sharedMem, cudaStream_t stream) {
  return launch_kernel({func, gridDim, blockDim, sharedMem, stream, 1}, args);
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* func, void** args) {
  Launch launch{func, config->gridDim, config->blockDim, config->dynamicSmemBytes, config->stream};
  launch.take_attributes(*config);
  return launch_kernel(launch, args);
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t fn, void* userData) {
  const cudaError_t status = WARPLAB_SENT(cudaLaunchHostFunc)(stream, fn, userData);
  // In a capture it has become a node of the graph.
  cudaStreamCaptureStatus capture{};
  if (status == cudaSuccess && cudaStreamIsCapturing(stream, &capture) == cudaSuccess &&
      capture == cudaStreamCaptureStatusNone) {
    start_host_function([=] { fn(userData); });
  }
  return status;
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback,
                                  void* userData, unsigned flags) {
  const cudaError_t status = WARPLAB_SENT(cudaStreamAddCallback)(stream, callback, userData, flags);
  if (status != cudaErrorInvalidResourceHandle && status != cudaErrorInvalidValue) {
    start_host_function([=] { callback(stream, status, userData); });
  }
  return status;
}

// The trusted side wants to know which errors the program has looked at.
cudaError_t cudaPeekAtLastError() {
  const cudaError_t status = last_error;
  if (status != cudaSuccess) WARPLAB_SENT(cudaPeekAtLastError)();
  return last_error = status;
}

cudaError_t cudaGetLastError() {
  const cudaError_t status = last_error;
  if (status != cudaSuccess) WARPLAB_SENT(cudaGetLastError)();
  last_error = cudaSuccess;
  return status;
}

const char* cudaGetErrorName(cudaError_t error) { return error_name(error); }
const char* cudaGetErrorString(cudaError_t error) { return error_text(error); }

cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w, cudaChannelFormatKind f) {
  return {x, y, z, w, f};
}

cudaError_t cudaThreadSynchronize() { return cudaDeviceSynchronize(); }
cudaError_t cudaThreadExit() { return cudaDeviceReset(); }

// These only mark a range for a profiler.
cudaError_t cudaProfilerStart() { return cudaSuccess; }
cudaError_t cudaProfilerStop() { return cudaSuccess; }
