#include "emulator/runtime/registers.hpp"

#include <fmt/core.h>

#include "emulator/runtime/card.hpp"
#include "support/process.hpp"
#include "toolchain/configuration.hpp"

namespace warplab::emulator {
namespace {

constexpr int kFewRegisters = 32;
constexpr int kMostRegisters = 255;

int ask_assembler(const RegisteredKernel& kernel) {
  constexpr std::string_view kBefore = ": Used ";
  const Outcome outcome =
      run_process({{WARPLAB_PTXAS, "--verbose",
                    fmt::format("--gpu-name=sm_{}", std::max(80, kernel.code->ptx_target)),
                    kernel.module->is_linked ? "--compile-only" : "--entry=" + kernel.mangled_name,
                    "--output-file=/dev/null", "/dev/stdin"}},
                  {.input = std::string(kernel.code->ptx)});
  const std::string said = outcome.errors + outcome.output;
  const std::size_t at =
      said.find(kBefore, said.find("entry function '" + kernel.mangled_name + "'"));
  return at != std::string::npos ? std::atoi(&said[at + kBefore.size()]) : kFewRegisters;
}

}  // namespace

int registers_of(RegisteredKernel& kernel) {
  if (!kernel.registers)
    kernel.registers = kernel.code->register_rows != 0 ? ask_assembler(kernel) : kFewRegisters;
  return *kernel.registers;
}

// Each quarter of a multiprocessor has its own registers, and gives them out eight at a time.
int warps_with_registers(int registers) {
  return kRegistersPerBlock / 4 /
         static_cast<int>(round_up(std::max(registers, 1), 8) * kThreadsPerWarp) * 4;
}

// The assembler keeps more values at once than the PTX does, but not over twice as many.
bool may_lack_registers(const RegisteredKernel& kernel, std::uint64_t warps) {
  const int most =
      std::min<std::int64_t>(kMostRegisters, 2 * std::int64_t{kernel.code->register_rows} + 16);
  return warps > static_cast<std::uint64_t>(warps_with_registers(most));
}

}  // namespace warplab::emulator
