#include "emulator/runtime/launch_limits.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "emulator/memory/wording.hpp"
#include "emulator/runtime/card.hpp"
#include "emulator/runtime/registers.hpp"

namespace warplab::emulator {
namespace {

using Shape = std::array<std::uint32_t, 3>;

// CUDA 13 stopped telling a bad shape from any other bad argument.
constexpr cudaError_t kBadShape =
    CUDART_VERSION >= 13000 ? cudaErrorInvalidValue : cudaErrorInvalidConfiguration;

std::uint64_t volume(const Shape& shape) { return std::uint64_t{shape[0]} * shape[1] * shape[2]; }

std::string shape_text(const Shape& shape) {
  if (shape[1] == 1 && shape[2] == 1) return with_commas(shape[0]);
  return fmt::format("{} x {} x {}", shape[0], shape[1], shape[2]);
}

bool exceeds(const Shape& shape, const Shape& limit) {
  return shape[0] > limit[0] || shape[1] > limit[1] || shape[2] > limit[2];
}

std::string bytes_text(std::size_t bytes) { return with_commas(static_cast<std::int64_t>(bytes)); }

}  // namespace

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
  const std::uint64_t warps = (block_threads + kThreadsPerWarp - 1) / kThreadsPerWarp;
  const std::size_t shared =
      kernel.code->static_shared_bytes + dynamic_shared_bytes + kReservedSharedBytes;
  return static_cast<int>(std::min<std::uint64_t>(
      {kBlocksPerMultiprocessor, kThreadsPerMultiprocessor / kThreadsPerWarp / warps,
       kSharedBytesPerMultiprocessor / shared,
       warps_with_registers(registers_of(kernel)) / warps}));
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
  const std::uint64_t warps = round_up(threads, kThreadsPerWarp) / kThreadsPerWarp;
  if (may_lack_registers(kernel, warps)) {
    const int registers = registers_of(kernel);
    const std::uint64_t most_warps = warps_with_registers(registers);
    if (warps > most_warps) {
      return shape_problem(
          cudaErrorLaunchOutOfResources,
          fmt::format("Each thread needs {} registers, and a block has {} in all. Use at most {} "
                      "threads a block, or give the kernel __launch_bounds__({}).",
                      registers, with_commas(kRegistersPerBlock), most_warps * kThreadsPerWarp,
                      threads));
    }
  }
  if (!launch.cooperative) return {};
  const std::uint64_t resident =
      std::uint64_t{kMultiprocessors} * resident_blocks(kernel, threads, dynamic_shared_bytes);
  if (volume(launch.grid) <= resident) return {};
  return shape_problem(
      cudaErrorCooperativeLaunchTooLarge,
      fmt::format("A cooperative grid must fit on the card at once: {} blocks here.", resident));
}

}  // namespace warplab::emulator
