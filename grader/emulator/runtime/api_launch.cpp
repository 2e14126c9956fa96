// Launching kernels, and asking about them.
#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <vector>

#include "emulator/runtime/card.hpp"
#include "emulator/runtime/launch_limits.hpp"

using namespace warplab::emulator;

namespace {

struct Configuration {
  dim3 grid;
  dim3 block;
  size_t shared_bytes = 0;
  cudaStream_t stream = nullptr;
  HostSite site = 0;
  bool cooperative = false;
};

// A stack, because a kernel's arguments may launch kernels themselves.
thread_local std::vector<Configuration> pushed_configurations;
// The line of the <<<>>> being launched. By the time of the launch itself, the innermost line on
// the stack is the kernel's definition.
thread_local HostSite chevron_site = 0;

std::vector<std::byte> pack_parameters(const Kernel& kernel, void** arguments) {
  require(arguments != nullptr || kernel.parameters.empty(), cudaErrorInvalidValue,
          "The kernel has parameters, but the array of arguments is null.");
  std::vector<std::byte> bytes(kernel.parameter_bytes);
  for (const Parameter& parameter : kernel.parameters) {
    std::memcpy(bytes.data() + parameter.offset, *arguments++, parameter.size);
  }
  return bytes;
}

Footprint footprint_of(const LaunchResult& ran, const DeviceMemory& memory, HostSite site) {
  Footprint footprint{.site = site, .is_kernel = true};
  // Neighbouring ranges are joined, since only a write to all of an allocation meets every read.
  std::vector<Window> writes = ran.plain_writes;
  std::sort(writes.begin(), writes.end(), [](Window a, Window b) { return a.base < b.base; });
  for (const Window write : writes) {
    Window* last = footprint.writes.empty() ? nullptr : &footprint.writes.back();
    if (last == nullptr || write.base > last->base + last->size) {
      footprint.writes.push_back(write);
    } else {
      last->size = std::max(last->size, write.base + write.size - last->base);
    }
  }
  for (const Address base : ran.only_read) {
    if (const Allocation* read = memory.find(base)) footprint.reads.push_back({base, read->size});
  }
  return footprint;
}

void run_kernel(Runtime& runtime, const Kernel& kernel, Launch& launch, cudaStream_t stream,
                HostSite site) {
  // A card accepts launches behind a kernel that fails, but never runs them.
  if (runtime.context.pending_fault != cudaSuccess) return;
  if (site != 0) runtime.reporter.counts().launches += 1;
  runtime.memory().set_heap_limit(runtime.context.limits.at(cudaLimitMallocHeapSize));
  launch.lists_accesses = runtime.tracks_stream_order();
  const UnawaitedWrites::Access access(runtime.unawaited);
  const LaunchResult ran = runtime.device.launch(kernel, launch);
  runtime.finish_launch(ran, site);
  // A kernel with fences may order itself with others through a flag.
  if (ran.run.counts.fences != 0) runtime.context.order.forget_work();
  runtime.note_queued(
      stream, ran.run.counts.fences == 0 ? footprint_of(ran, runtime.memory(), site) : Footprint{});
}

cudaError_t launch_kernel(const void* function, void** arguments, Configuration wanted) {
  wanted.site = std::exchange(chevron_site, 0);
  return api_call("cudaLaunchKernel", [&](ApiCall& call) {
    Runtime& runtime = call.runtime;
    const HostSite site = wanted.site != 0 ? wanted.site : call.site();
    const RegisteredKernel& kernel = runtime.registry.kernel(function);
    Launch launch = runtime.launch_defaults;
    launch.grid = {wanted.grid.x, wanted.grid.y, wanted.grid.z};
    launch.block = {wanted.block.x, wanted.block.y, wanted.block.z};
    launch.dynamic_shared_bytes = static_cast<std::uint32_t>(wanted.shared_bytes);
    // The worker's many short runs would each wait for addr2line; `finish_launch` makes up for it.
    if (!runtime.in_worker || launch.work_limit != kDefaultWorkLimit)
      launch.launched_at = runtime.sites.line_of(site);
    launch.cooperative = wanted.cooperative;
    auto problem = launch_problem(kernel, launch, wanted.shared_bytes);
    if (!problem && !runtime.has_stream(wanted.stream)) {
      problem = {cudaErrorInvalidResourceHandle, "a stream that does not exist",
                 "The stream was never created, or is already destroyed."};
    }
    if (problem) {
      runtime.reporter.report_at(
          site, {.kind = "invalid-launch",
                 .message = fmt::format("`{}` is launched with {}, so it does not run",
                                        kernel.code->name, problem->what),
                 .cause = problem->cause});
      throw ApiFailure{problem->status, "", true};
    }
    auto run = [=, code = kernel.code, parameters = pack_parameters(*kernel.code, arguments)](
                   ApiCall& launcher, cudaStream_t stream) mutable {
      launch.parameters = parameters;
      run_kernel(launcher.runtime, *code, launch, stream, site);
    };
    if (const auto& capture = runtime.stream(wanted.stream).capture) return capture->push_back(run);
    run(call, wanted.stream);
  });
}

cudaError_t with_kernel(const char* name, const void* function, auto body) {
  return api_call(name, [&](ApiCall& call) { body(call.runtime.registry.kernel(function)); });
}

}  // namespace

extern "C" unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes,
                                                cudaStream_t stream) {
  pushed_configurations.push_back({grid, block, shared_bytes, stream, ApiCall(__func__).site()});
  return 0;
}

extern "C" cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* shared_bytes,
                                                  void* stream) {
  if (pushed_configurations.empty()) return Runtime::last_error = cudaErrorMissingConfiguration;
  const Configuration pushed = pushed_configurations.back();
  pushed_configurations.pop_back();
  *grid = pushed.grid;
  *block = pushed.block;
  *shared_bytes = pushed.shared_bytes;
  *static_cast<cudaStream_t*>(stream) = pushed.stream;
  chevron_site = pushed.site;
  return cudaSuccess;
}

// CUDA 13 launches through a handle, for which the host function's address serves.
extern "C" cudaError_t __cudaGetKernel(const void** handle, const void* function) {
  *handle = function;
  return cudaSuccess;
}

extern "C" cudaError_t __cudaLaunchKernel(const void* handle, dim3 grid, dim3 block,
                                          void** arguments, size_t shared_bytes,
                                          cudaStream_t stream) {
  return launch_kernel(handle, arguments, {grid, block, shared_bytes, stream});
}

cudaError_t cudaLaunchKernel(const void* func, dim3 gridDim, dim3 blockDim, void** args,
                             size_t sharedMem, cudaStream_t stream) {
  return launch_kernel(func, args, {gridDim, blockDim, sharedMem, stream});
}

cudaError_t cudaLaunchCooperativeKernel(const void* func, dim3 gridDim, dim3 blockDim, void** args,
                                        size_t sharedMem, cudaStream_t stream) {
  return launch_kernel(func, args, {gridDim, blockDim, sharedMem, stream, 0, true});
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* func, void** args) {
  Configuration wanted{config->gridDim, config->blockDim, config->dynamicSmemBytes, config->stream};
  // The other attributes tune scheduling and caches, and change no result.
  for (const cudaLaunchAttribute& attribute : std::span(config->attrs, config->numAttrs)) {
    if (attribute.id == cudaLaunchAttributeCooperative) {
      wanted.cooperative = attribute.val.cooperative != 0;
    } else if (attribute.id == cudaLaunchAttributeClusterDimension) {
      return api_call(__func__, [](ApiCall&) { throw Refusal{"thread block clusters"}; });
    }
  }
  return launch_kernel(func, args, wanted);
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attr, const void* func) {
  return with_kernel(__func__, func, [&](const RegisteredKernel& kernel) {
    cudaFuncAttributes& answer = result(attr) = {};
    answer.sharedSizeBytes = kernel.code->static_shared_bytes;
    answer.localSizeBytes = kernel.code->local_bytes;
    answer.maxThreadsPerBlock = static_cast<int>(kernel.code->max_threads);
    answer.numRegs = 32;  // the most that never limits occupancy
    answer.ptxVersion = answer.binaryVersion = kernel.code->ptx_target;
    answer.maxDynamicSharedSizeBytes = static_cast<int>(dynamic_shared_limit(kernel));
    answer.preferredShmemCarveout = cudaSharedmemCarveoutDefault;
  });
}

cudaError_t cudaFuncSetAttribute(const void* func, cudaFuncAttribute attr, int value) {
  return with_kernel(__func__, func, [&](RegisteredKernel& kernel) {
    if (attr != cudaFuncAttributeMaxDynamicSharedMemorySize) return;
    require(value >= 0 && kernel.code->static_shared_bytes + value <= kOptInSharedBytes,
            cudaErrorInvalidValue, "A block can have at most 163 KiB of shared memory here.");
    kernel.dynamic_shared_limit = value;
  });
}

cudaError_t cudaFuncSetCacheConfig(const void* func, cudaFuncCache) {
  return with_kernel(__func__, func, [](const RegisteredKernel&) {});
}

cudaError_t cudaFuncSetSharedMemConfig(const void* func, cudaSharedMemConfig) {
  return with_kernel(__func__, func, [](const RegisteredKernel&) {});
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* numBlocks, const void* func,
                                                          int blockSize, size_t dynamicSMemSize) {
  return with_kernel(__func__, func, [&](const RegisteredKernel& kernel) {
    require(blockSize > 0, cudaErrorInvalidValue, "A block has at least one thread.");
    result(numBlocks) = resident_blocks(kernel, blockSize, dynamicSMemSize);
  });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* numBlocks, const void* func,
                                                                   int blockSize,
                                                                   size_t dynamicSMemSize,
                                                                   unsigned /*flags*/) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor(numBlocks, func, blockSize, dynamicSMemSize);
}

cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t* dynamicSmemSize, const void* func,
                                                      int numBlocks, int blockSize) {
  return with_kernel(__func__, func, [&](const RegisteredKernel& kernel) {
    require(numBlocks > 0 && blockSize > 0 && numBlocks <= resident_blocks(kernel, blockSize, 0),
            cudaErrorInvalidValue, "That many blocks never fit on a multiprocessor.");
    const size_t share = kSharedBytesPerMultiprocessor / numBlocks - kReservedSharedBytes;
    result(dynamicSmemSize) =
        std::min(share - kernel.code->static_shared_bytes, dynamic_shared_limit(kernel));
  });
}
