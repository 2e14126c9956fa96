#include "emulator/runtime/launch_limits.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "emulator/memory/wording.hpp"
#include "emulator/runtime/card.hpp"
#include "emulator/runtime/runtime.hpp"

namespace warplab::emulator {
namespace {

using Shape = std::array<std::uint32_t, 3>;

// CUDA 13 stopped telling a bad shape from any other bad argument.
constexpr cudaError_t kBadShape =
    CUDART_VERSION >= 13000 ? cudaErrorInvalidValue : cudaErrorInvalidConfiguration;

std::string shape_text(const Shape& shape) {
  if (shape[1] == 1 && shape[2] == 1) return with_commas(shape[0]);
  return fmt::format("{} x {} x {}", shape[0], shape[1], shape[2]);
}

bool exceeds(const Shape& shape, const Shape& limit) {
  return shape[0] > limit[0] || shape[1] > limit[1] || shape[2] > limit[2];
}

std::string bytes_text(std::size_t bytes) { return with_commas(static_cast<std::int64_t>(bytes)); }

// Spares most launches the assembler's time. It keeps more values at once than the PTX does, but
// not over twice as many.
bool may_lack_registers(const RegisteredKernel& kernel, std::uint64_t warps) {
  constexpr int kMostRegisters = 255;
  const int most =
      std::min<std::int64_t>(kMostRegisters, 2 * std::int64_t{kernel.code->register_rows} + 16);
  return std::cmp_greater(warps, estimate::warps_with_registers(most));
}

}  // namespace

int registers_of(const RegisteredKernel& kernel) {
  constexpr int kFewRegisters = 32;
  return kernel.code->register_rows != 0 ? Runtime::instance().gpu.registers_of(*kernel.code)
                                         : kFewRegisters;
}

std::size_t dynamic_shared_limit(const RegisteredKernel& kernel) {
  const std::size_t fixed = kernel.code->static_shared_bytes;
  return kernel.dynamic_shared_limit.value_or(kDefaultSharedBytes -
                                              std::min(fixed, kDefaultSharedBytes));
}

int resident_blocks(RegisteredKernel& kernel, std::uint64_t block_threads,
                    std::size_t dynamic_shared_bytes) {
  if (block_threads > kMaxBlockThreads || dynamic_shared_bytes > dynamic_shared_limit(kernel)) {
    return 0;
  }
  return estimate::emulated_card().blocks_that_fit(
      {block_threads, kernel.code->static_shared_bytes + dynamic_shared_bytes,
       registers_of(kernel)});
}

std::optional<LaunchProblem> launch_problem(RegisteredKernel& kernel, const Launch& launch,
                                            std::size_t dynamic_shared_bytes) {
  const std::uint64_t threads = volume(launch.block);
  const auto shape_problem = [&](cudaError_t status, std::string cause) {
    return LaunchProblem{
        status,
        fmt::format("{} blocks of {} threads", shape_text(launch.grid), shape_text(launch.block)),
        std::move(cause)};
  };
  if (exceeds(launch.block, kMaxBlockShape) || threads > kMaxBlockThreads) {
    return shape_problem(kBadShape,
                         "A block has at most 1,024 threads in all, and at most 64 along z. The "
                         "grid comes first between <<< and >>>.");
  }
  if (exceeds(launch.grid, kMaxGridShape)) {
    return shape_problem(kBadShape,
                         "A grid has at most 2^31 - 1 blocks along x, and 65,535 along y and z.");
  }
  if (threads == 0 || volume(launch.grid) == 0) {
    return shape_problem(kBadShape,
                         "No size may be 0. Round the number of blocks up, and skip the launch "
                         "when there is no work.");
  }
  if (threads > kernel.code->max_threads) {
    return shape_problem(
        cudaErrorInvalidValue,
        fmt::format("Its __launch_bounds__ allow {} threads a block.", kernel.code->max_threads));
  }
  if (kernel.code->static_shared_bytes > kDefaultSharedBytes ||
      dynamic_shared_bytes > dynamic_shared_limit(kernel)) {
    return LaunchProblem{
        cudaErrorInvalidValue,
        fmt::format("{} bytes of static and {} of dynamic shared memory",
                    bytes_text(kernel.code->static_shared_bytes), bytes_text(dynamic_shared_bytes)),
        "A block has 48 KiB. More must be dynamic, and asked for with cudaFuncSetAttribute."};
  }
  const std::uint64_t warps = round_up(threads, estimate::kWarpThreads) / estimate::kWarpThreads;
  if (may_lack_registers(kernel, warps)) {
    const int registers = registers_of(kernel);
    const std::uint64_t most_warps = estimate::warps_with_registers(registers);
    if (warps > most_warps) {
      return shape_problem(
          cudaErrorLaunchOutOfResources,
          fmt::format("Each thread needs {} registers, and a block has {} in all. Use at most {} "
                      "threads a block, or give the kernel __launch_bounds__({}).",
                      registers, with_commas(estimate::kRegisters),
                      most_warps * estimate::kWarpThreads, threads));
    }
  }
  if (!launch.cooperative) return {};
  const std::uint64_t resident = std::uint64_t{1} * estimate::emulated_card().multiprocessors *
                                 resident_blocks(kernel, threads, dynamic_shared_bytes);
  if (volume(launch.grid) <= resident) return {};
  return shape_problem(
      cudaErrorCooperativeLaunchTooLarge,
      fmt::format("A cooperative grid must fit on the card at once: {} blocks here.", resident));
}

}  // namespace warplab::emulator
