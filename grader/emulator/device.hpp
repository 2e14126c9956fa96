// The emulated card: all that the replacement CUDA runtime sees of the emulator. One host thread
// at a time may use it.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "emulator/memory/device_memory.hpp"
#include "trace/trace.hpp"

namespace warplab::emulator {

inline constexpr int kMultiprocessors = 132;
inline constexpr int kThreadsPerMultiprocessor = 2048;
inline constexpr int kBlocksPerMultiprocessor = 32;
inline constexpr int kSharedBytesPerMultiprocessor = 164 * 1024;

// Work is warp instructions, with memory accesses weighing more. This much takes a few seconds.
inline constexpr std::uint64_t kDefaultWorkLimit = 500'000'000;

enum class ModuleId : std::uint32_t {};

struct Parameter {
  std::uint32_t offset = 0;
  std::uint32_t size = 0;
};

struct Kernel {
  std::string name;  // demangled, without return type and parameters
  std::vector<Parameter> parameters;
  std::uint32_t parameter_bytes = 0;
  std::uint32_t static_shared_bytes = 0;
  std::uint32_t local_bytes = 0;
  std::uint32_t max_threads = 1024;  // from __launch_bounds__
  int ptx_target = 80;               // 80 for sm_80
  std::uint32_t id = 0;
};

struct Symbol {
  Address address = 0;  // a host address too when the variable is __managed__
  std::size_t size = 0;
};

// The caller has checked the shape and the shared size against the card's limits.
struct Launch {
  std::array<std::uint32_t, 3> grid{1, 1, 1};
  std::array<std::uint32_t, 3> block{1, 1, 1};
  std::uint32_t dynamic_shared_bytes = 0;
  std::span<const std::byte> parameters;  // laid out as Kernel::parameters says
  SourceLine launched_at;                 // stands in where code has no line of the user's
  bool cooperative = false;               // grid.sync() is allowed
  // Not 0: blocks and warps reach their atomics in another order, as from run to run on a card.
  std::uint64_t schedule_seed = 0;
  std::uint64_t work_limit = kDefaultWorkLimit;  // a block that needs more is a hang
  // Not 0: only enough blocks for this many warp instructions run, spread over the grid, and the
  // counts are scaled up. Global memory is not checked for races or unset values.
  std::uint64_t sample_work = 0;
  // For a sample. Reports an index that has outgrown 32 bits, and leaps over the middle of long
  // loops to get to where one could.
  bool finds_overflow = false;
  bool lists_accesses = false;  // in LaunchResult
};

// What ended a launch early. A stray access close to a buffer is a finding but, as on a card, no
// fault.
enum class Fault : std::uint8_t {
  kNone,
  kIllegalAddress,
  kMisalignedAddress,
  kAssert,
  kTrap,
  kStackOverflow,
  kHang,
  kUnsupported,
};

struct LaunchResult {
  KernelRun run;  // without counts after a fault
  std::vector<Finding> findings;
  std::vector<Unsupported> unsupported;
  std::string output;                       // device printf, for stdout
  std::string errors;                       // failed device asserts, for stderr
  std::vector<Window> host_visible_writes;  // to managed and pinned memory, volatile stores aside
  // With Launch::lists_accesses. Both are in any order, and may repeat themselves.
  std::vector<Window> plain_writes;  // neither atomic nor volatile
  std::vector<Address> only_read;    // allocations that some blocks read and did not write
  Fault fault = Fault::kNone;
  bool leaped = false;  // trips of a loop were left out
};

class Device {
 public:
  explicit Device(SiteResolver resolve_site = {});
  ~Device();

  DeviceMemory& memory();

  // Bodies are parsed when a kernel first needs them. Modules given together are linked: an
  // .extern name finds the .visible or .weak one of another. Throws std::runtime_error, naming the
  // line, when the text is not PTX; so may find_kernel.
  ModuleId load(std::vector<std::string> ptx_modules);

  // By mangled name. The pointer lasts as long as the device; null when there is no such kernel.
  const Kernel* find_kernel(ModuleId module, std::string_view name);
  std::optional<Symbol> find_symbol(ModuleId module, std::string_view name);

  // Runs the whole grid, on WARPLAB_EMULATOR_THREADS threads or else on every core allowed.
  LaunchResult launch(const Kernel& kernel, const Launch& launch);

  // As cudaDeviceReset: frees every allocation and gives variables their initial values again.
  // Kernels and the addresses of symbols stay valid.
  void reset();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace warplab::emulator
