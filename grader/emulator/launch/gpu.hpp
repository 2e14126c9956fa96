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

#include "emulator/execution/launch.hpp"
#include "emulator/memory/device_memory.hpp"

namespace warplab::emulator {

enum class ModuleId : std::uint32_t {};

struct Parameter {
  std::uint32_t offset = 0;
  std::uint32_t size = 0;
};

struct Kernel {
  std::string name;  // demangled, without return type and parameters
  std::string mangled_name;
  std::vector<Parameter> parameters;
  std::uint32_t parameter_bytes = 0;
  std::uint32_t static_shared_bytes = 0;
  std::uint32_t local_bytes = 0;
  std::uint32_t max_threads = 1024;  // from __launch_bounds__
  int ptx_target = 80;               // 80 for sm_80
  // Of the emulator's own, in its functions. 0 for a library's kernel, or one with launch bounds.
  std::uint32_t register_rows = 0;
  std::string_view ptx;  // of its module
  bool is_relocatable = false;
  std::uint32_t id = 0;
};

struct Symbol {
  Address address = 0;  // a host address too when the variable is __managed__
  std::size_t size = 0;
};

class Gpu {
 public:
  explicit Gpu(HostSide& host);
  ~Gpu();

  DeviceMemory& memory();

  // Bodies are parsed when a kernel first needs them. Modules given together are linked: an
  // .extern name finds the .visible or .weak one of another. Throws std::runtime_error, naming the
  // line, when the text is not PTX; so may find_kernel.
  ModuleId load(std::vector<std::string> ptx_modules, bool is_relocatable = false);

  // By mangled name. The pointer lasts as long as the device; null when there is no such kernel.
  const Kernel* find_kernel(ModuleId module, std::string_view name);
  // The mangled name of a kernel that another one launches; empty when there is none.
  std::string_view name_of_kernel(ModuleId module, Address address) const;
  std::optional<Symbol> find_symbol(ModuleId module, std::string_view name);

  // Of a thread, as the toolkit's assembler gives them out; 0 if it refuses the kernel.
  int registers_of(const Kernel& kernel);
  // What estimates take L2 to hold.
  estimate::SecondLevel& cache();
  void empty_caches();

  // Runs the whole grid, on WARPLAB_EMULATOR_THREADS threads or else on every core allowed.
  LaunchResult launch(const Kernel& kernel, const Launch& launch);

  // As cudaDeviceReset: frees every allocation and gives variables their initial values again.
  // Kernels and the addresses of symbols stay valid.
  void reset(HostSite site);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace warplab::emulator
