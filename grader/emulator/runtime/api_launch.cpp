// Launching kernels, and asking about them.
#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <vector>

#include "emulator/runtime/card.hpp"
#include "emulator/runtime/launch_limits.hpp"
#include "emulator/runtime/pace.hpp"
#include "emulator/runtime/queueing.hpp"

using namespace warplab::emulator;
namespace estimate = warplab::estimate;

namespace {

std::vector<std::byte> pack_parameters(const Kernel& kernel, void** arguments) {
  require(arguments != nullptr || kernel.parameters.empty(), cudaErrorInvalidValue,
          "The kernel has parameters, but the array of arguments is null.");
  std::vector<std::byte> bytes(kernel.parameter_bytes);
  for (const Parameter& parameter : kernel.parameters) {
    std::memcpy(bytes.data() + parameter.offset, *arguments++, parameter.size);
  }
  return bytes;
}

void give_back_registered_memory(Runtime& runtime, const LaunchResult& ran) {
  for (const Address base : ran.fetched) {
    Allocation& registered = *runtime.memory().find(base);
    registered.is_fetched = false;
    const auto is_written = [&](const Use& use) {
      return use.changes_memory() && registered.in_bounds(use.ranges.front().base, 1);
    };
    if (std::ranges::any_of(ran.uses, is_written))
      runtime.program.write(base, {registered.data, registered.size});
  }
}

// Returns the launches that it asks for.
std::vector<ChildLaunch> run_kernel(ApiCall& call, const Kernel& kernel, Launch& launch,
                                    Queue queue, HostSite site) {
  Runtime& runtime = call.runtime;
  // A card accepts launches behind a kernel that fails, but never runs them.
  if (runtime.context.pending_fault != cudaSuccess) return {};
  if (site != 0) runtime.reporter.counts().launches += 1;
  runtime.memory().set_heap_limit(runtime.context.limits.at(cudaLimitMallocHeapSize));
  launch.lists_all_uses = site != 0 && runtime.can_make_streams;
  launch.is_estimated = runtime.launch_defaults.is_estimated;
  if (launch.is_estimated && runtime.is_task && runtime.gpu.registers_of(kernel) == 0)
    throw Refusal{"timing a kernel that the toolkit's assembler refuses"};
  runtime.progress_line.start_launch(kernel.name, warplab::volume(launch.grid));
  LaunchResult ran = runtime.gpu.launch(kernel, launch);
  runtime.progress_line.end_launch();
  give_back_registered_memory(runtime, ran);
  const estimate::Piece piece = pace_launch(call, ran);
  record(runtime, queue,
         {warplab::is_library_kernel(kernel.name) ? "a library's kernel"
                                                  : "the kernel `" + kernel.name + "`",
          site, std::move(ran.uses), ran.run.counts.fences != 0},
         piece);
  runtime.finish_launch(ran, site);
  return std::move(ran.children);
}

warplab::Finding invalid_launch(const Kernel& kernel, const LaunchProblem& problem,
                                const warplab::SourceLine& line = {}) {
  return {"invalid-launch", line.file, line.line,
          fmt::format("`{}` is launched with {}, so it does not run", kernel.name, problem.what),
          problem.cause};
}

// Each child runs with all that it launches in turn, before the next one.
void run_with_children(ApiCall& call, RegisteredKernel& parent, Launch& launch, Queue queue,
                       HostSite site) {
  Runtime& runtime = call.runtime;
  std::vector<ChildLaunch> pending;  // the next is last
  const auto run = [&](const Kernel& kernel, Launch& how) {
    std::vector<ChildLaunch> children = run_kernel(call, kernel, how, queue, site);
    std::ranges::stable_sort(children, {}, &ChildLaunch::is_tail);
    std::move(children.rbegin(), children.rend(), std::back_inserter(pending));
  };
  run(*parent.code, launch);
  while (!pending.empty()) {
    const ChildLaunch child = std::move(pending.back());
    pending.pop_back();
    RegisteredKernel& kernel = runtime.registry.child_kernel(*parent.module, child.kernel);
    Launch inner = runtime.launch_defaults;
    inner.grid = child.grid;
    inner.block = child.block;
    inner.dynamic_shared_bytes = child.dynamic_shared_bytes;
    inner.parameters = child.parameters;
    inner.launched_at = child.launched_at;
    if (const auto problem = launch_problem(kernel, inner, child.dynamic_shared_bytes)) {
      runtime.reporter.report(invalid_launch(*kernel.code, *problem, child.launched_at));
    } else {
      run(*kernel.code, inner);
    }
  }
}

cudaError_t launch_kernel(const warplab::host::Launch& wanted, void** arguments) {
  return api_call("cudaLaunchKernel", [&](ApiCall& call) {
    Runtime& runtime = call.runtime;
    const HostSite site = call.site();
    if (wanted.in_clusters != 0) throw Refusal{"thread block clusters"};
    RegisteredKernel& kernel = runtime.registry.kernel(wanted.kernel);
    Launch launch = runtime.launch_defaults;
    launch.grid = {wanted.grid.x, wanted.grid.y, wanted.grid.z};
    launch.block = {wanted.block.x, wanted.block.y, wanted.block.z};
    launch.dynamic_shared_bytes = static_cast<std::uint32_t>(wanted.shared_bytes);
    // A task's many short runs would each wait for addr2line; `finish_launch` makes up for it.
    if (!runtime.is_task || launch.work_limit != kDefaultWorkLimit)
      launch.launched_at = runtime.sites.line_of(site);
    launch.cooperative = wanted.cooperative != 0;
    auto problem = launch_problem(kernel, launch, wanted.shared_bytes);
    if (!problem && !runtime.context.streams.contains(wanted.stream)) {
      problem = {cudaErrorInvalidResourceHandle, "a stream that does not exist",
                 "The stream was never created, or is already destroyed."};
    }
    if (problem) {
      runtime.reporter.report_at(site, invalid_launch(*kernel.code, *problem));
      throw ApiFailure{problem->status, "", true};
    }
    auto run = [=, &kernel, parameters = pack_parameters(*kernel.code, arguments)](
                   ApiCall& launcher, Queue queue) mutable {
      launch.parameters = parameters;
      run_with_children(launcher, kernel, launch, queue, site);
    };
    try {
      submit(call, wanted.stream, run, true);
    } catch (ApiFailure& failure) {
      failure.is_mistake_anyway = true;  // <<<>>> has no status to look at
      throw;
    }
  });
}

cudaError_t with_kernel(const char* name, const void* function, auto body) {
  return api_call(name, [&](ApiCall& call) { body(call.runtime.registry.kernel(function)); });
}

}  // namespace

// Every launch, of the program's or the worker's, comes in this form.
cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* func, void** args) {
  warplab::host::Launch wanted{func, config->gridDim, config->blockDim, config->dynamicSmemBytes,
                               config->stream};
  wanted.take_attributes(*config);
  return launch_kernel(wanted, args);
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attr, const void* func) {
  return with_kernel(__func__, func, [&](RegisteredKernel& kernel) {
    cudaFuncAttributes& answer = result(attr) = {};
    answer.sharedSizeBytes = kernel.code->static_shared_bytes;
    answer.localSizeBytes = kernel.code->local_bytes;
    answer.numRegs = registers_of(kernel);
    answer.maxThreadsPerBlock =
        std::min(static_cast<int>(kernel.code->max_threads),
                 estimate::warps_with_registers(answer.numRegs) * estimate::kWarpThreads);
    answer.ptxVersion = answer.binaryVersion = kernel.code->ptx_target;
    answer.maxDynamicSharedSizeBytes = static_cast<int>(dynamic_shared_limit(kernel));
    answer.preferredShmemCarveout = cudaSharedmemCarveoutDefault;
  });
}

cudaError_t cudaFuncSetAttribute(const void* func, cudaFuncAttribute attr, int value) {
  return with_kernel(__func__, func, [&](RegisteredKernel& kernel) {
    require(attr >= cudaFuncAttributeMaxDynamicSharedMemorySize && attr < cudaFuncAttributeMax,
            cudaErrorInvalidValue, "No such attribute exists.");
    require(attr != cudaFuncAttributePreferredSharedMemoryCarveout ||
                (value >= cudaSharedmemCarveoutDefault && value <= cudaSharedmemCarveoutMaxShared),
            cudaErrorInvalidValue, "The carveout is a percentage, or -1.");
    if (attr != cudaFuncAttributeMaxDynamicSharedMemorySize) return;
    const int most = estimate::emulated_card().most_shared_bytes_of_a_block();
    if (value < 0 || std::int64_t{kernel.code->static_shared_bytes} + value > most) {
      throw ApiFailure{cudaErrorInvalidValue,
                       fmt::format("A block can have at most {} KiB of shared memory on this card.",
                                   most / 1024)};
    }
    kernel.dynamic_shared_limit = value;
  });
}

cudaError_t cudaFuncSetCacheConfig(const void* func, cudaFuncCache cacheConfig) {
  return with_kernel(__func__, func,
                     [&](const RegisteredKernel&) { require_cache_config(cacheConfig); });
}

cudaError_t cudaFuncSetSharedMemConfig(const void* func, cudaSharedMemConfig) {
  return with_kernel(__func__, func, [](const RegisteredKernel&) {});
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* numBlocks, const void* func,
                                                          int blockSize, size_t dynamicSMemSize) {
  return with_kernel(__func__, func, [&](RegisteredKernel& kernel) {
    require(blockSize > 0, cudaErrorInvalidValue, "A block has at least one thread.");
    result(numBlocks) = resident_blocks(kernel, blockSize, dynamicSMemSize);
  });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* numBlocks, const void* func,
                                                                   int blockSize,
                                                                   size_t dynamicSMemSize,
                                                                   unsigned flags) {
  const cudaError_t status = query_call(__func__, [&](ApiCall&) {
    require(flags <= cudaOccupancyDisableCachingOverride, cudaErrorInvalidValue,
            "The flags must be 0.");
  });
  return status != cudaSuccess ? status
                               : cudaOccupancyMaxActiveBlocksPerMultiprocessor(
                                     numBlocks, func, blockSize, dynamicSMemSize);
}

cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t* dynamicSmemSize, const void* func,
                                                      int numBlocks, int blockSize) {
  return with_kernel(__func__, func, [&](RegisteredKernel& kernel) {
    require(numBlocks > 0 && blockSize > 0 && numBlocks <= resident_blocks(kernel, blockSize, 0),
            cudaErrorInvalidValue, "That many blocks never fit on a multiprocessor.");
    const size_t share =
        estimate::emulated_card().shared_bytes / numBlocks - estimate::kReservedSharedBytes;
    result(dynamicSmemSize) =
        std::min(share - kernel.code->static_shared_bytes, dynamic_shared_limit(kernel));
  });
}
