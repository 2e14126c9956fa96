#include "emulator/launch/gpu.hpp"

#include <algorithm>
#include <chrono>
#include <deque>
#include <map>

#include "emulator/instructions/builder.hpp"
#include "emulator/launch/estimator.hpp"
#include "emulator/launch/grid.hpp"
#include "emulator/launch/reuse.hpp"
#include "emulator/memory/wording.hpp"

namespace warplab::emulator {
namespace {

constexpr std::size_t kGridBarrierBytes = 64;

double seconds_since(std::chrono::steady_clock::time_point start) {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace

struct Gpu::State {
  explicit State(HostSide& host) : memory(host) {}

  DeviceMemory memory;
  std::deque<LinkedModules> modules;
  std::vector<bool> is_relocatable;  // by module
  std::map<const Definition*, Kernel> kernels;
  struct Decoded {
    const LinkedModules* modules;
    const Definition* definition;
    Program plain;
    std::optional<Program> with_twins;  // made when a launch first looks for overflow

    const Program& for_launch(const Launch& launch) {
      if (!launch.finds_overflow) return plain;
      if (!with_twins) {
        Program program{.has_twins = true};
        ProgramBuilder(*modules, program).build(*definition);
        bind_all_observers(program);
        with_twins = std::move(program);
      }
      return *with_twins;
    }
  };
  std::deque<Decoded> programs;  // by Kernel::id
  Address grid_barrier = 0;
  GridRunner runner;
  LaunchReuse reuse{memory};
  Estimator estimator;
};

Gpu::Gpu(HostSide& host) : state_(std::make_unique<State>(host)) {}
Gpu::~Gpu() = default;

DeviceMemory& Gpu::memory() { return state_->memory; }

ModuleId Gpu::load(std::vector<std::string> ptx_modules, bool is_relocatable) {
  state_->modules.emplace_back(std::move(ptx_modules), state_->memory);
  state_->is_relocatable.push_back(is_relocatable);
  return static_cast<ModuleId>(state_->modules.size() - 1);
}

const Kernel* Gpu::find_kernel(ModuleId module, std::string_view name) {
  const LinkedModules& modules = state_->modules.at(static_cast<std::size_t>(module));
  const Definition* definition = modules.find(name);
  if (definition == nullptr || definition->function == nullptr ||
      !definition->function->is_kernel) {
    return nullptr;
  }
  if (const auto known = state_->kernels.find(definition); known != state_->kernels.end()) {
    return &known->second;
  }
  Program program;
  ProgramBuilder(modules, program).build(*definition);
  bind_all_observers(program);
  Kernel& kernel = state_->kernels[definition];
  kernel.name = function_name(std::string(name));
  kernel.mangled_name = name;
  kernel.is_relocatable = state_->is_relocatable[static_cast<std::size_t>(module)];
  for (const Placed& placed : program.kernel_parameters) {
    kernel.parameters.push_back({placed.offset, placed.size});
  }
  kernel.parameter_bytes = program.parameter_bytes;
  kernel.static_shared_bytes = program.static_shared_bytes;

  for (const Placed& local : program.functions[0].locals) kernel.local_bytes += local.size;
  kernel.max_threads = definition->function->max_threads;
  kernel.ptx_target = definition->module->target;
  kernel.ptx = definition->module->text;
  if (program.lines.size() > 1 && !definition->function->has_bounds) {
    for (const Function& function : program.functions) kernel.register_rows += function.rows;
  }
  kernel.id = state_->programs.size();
  state_->programs.push_back({&modules, definition, std::move(program)});
  return &kernel;
}

std::string_view Gpu::name_of_kernel(ModuleId module, Address address) const {
  const auto& definitions = state_->modules.at(static_cast<std::size_t>(module)).definitions();
  const auto found = std::ranges::find(definitions, address, &Definition::address);
  return found != definitions.end() && found->function != nullptr ? found->function->name : "";
}

std::optional<Symbol> Gpu::find_symbol(ModuleId module, std::string_view name) {
  const Definition* definition = state_->modules.at(static_cast<std::size_t>(module)).find(name);
  if (definition == nullptr || definition->variable == nullptr || definition->address == 0)
    return {};
  return Symbol{definition->address, definition->variable->size};
}

int Gpu::registers_of(const Kernel& kernel) {
  return state_->estimator.machine_code(kernel).registers;
}

estimate::SecondLevel& Gpu::cache() { return state_->estimator.cache(); }

void Gpu::empty_caches() { state_->estimator.cool(); }

LaunchResult Gpu::launch(const Kernel& kernel, const Launch& launch) {
  Grid grid{&state_->programs.at(kernel.id).for_launch(launch), &launch, &state_->memory};
  if (launch.cooperative) {
    if (state_->grid_barrier == 0) {
      state_->grid_barrier = state_->memory.allocate(MemoryKind::kVariable, kGridBarrierBytes);
    }
    grid.grid_barrier = state_->grid_barrier;
    state_->memory.fill(grid.grid_barrier, 0, kGridBarrierBytes);
  }
  const auto run_grid = [&](const Recording* recording) {
    grid.recording = recording;
    const auto start = std::chrono::steady_clock::now();
    LaunchResult result = state_->runner.run(grid);
    result.run.seconds = seconds_since(start);
    return result;
  };
  const auto run = [&] {
    return launch.is_estimated
               ? state_->estimator.run_and_estimate(kernel, *grid.program, launch, run_grid)
               : run_grid(nullptr);
  };
  const auto start = std::chrono::steady_clock::now();
  LaunchResult result =
      launch.may_be_reused ? state_->reuse.run_or_reuse(kernel.id, launch, run) : run();
  if (result.is_reused) result.run.seconds = seconds_since(start);
  if (launch.is_estimated) {
    const estimate::Card& card = estimate::emulated_card();
    cache().take(card, result.time.touched);
    const double launching = card.launch_seconds - card.block_latency / card.hertz;
    result.run.estimated_seconds = result.time.seconds + launching;
    result.run.shares = result.time.shares;
    result.run.shares.push_back({.topic = "launches", .seconds = launching});
    result.run.fills_the_card = result.time.fills_the_card;
    result.run.resident_warps = result.time.resident_warps;
  }
  result.run.name = kernel.name;
  result.run.grid = launch.grid;
  result.run.block = launch.block;
  result.run.shared_bytes = kernel.static_shared_bytes + launch.dynamic_shared_bytes;
  result.run.launched_at = launch.launched_at;
  return result;
}

void Gpu::reset(HostSite site) {
  DeviceMemory& memory = state_->memory;
  for (const Allocation* allocation : memory.live_allocations()) {
    if (is_variable(allocation->kind)) continue;
    memory.find(allocation->base)->freed_by_reset = true;
    memory.release(allocation->base, site);
  }
  for (const LinkedModules& modules : state_->modules) modules.initialize_variables(memory, true);
}

}  // namespace warplab::emulator
