#include "worker/code.hpp"

#include <deque>
#include <optional>

#include "support/files.hpp"
#include "worker/account.hpp"
#include "worker/bytes.hpp"
#include "worker/runtime.hpp"

namespace warplab {
namespace {

// The runtime keeps pointers into this.
struct KernelFile {
  struct Wrapper {
    int magic = 0x466243b1;
    int version = 1;
    const void* image = nullptr;
    void* unused = nullptr;
  };

  std::string bytes;
  Wrapper wrapper;
  std::deque<std::string> names;
};

std::deque<KernelFile> kernel_files;
std::optional<HostProcess> running_host;

}  // namespace

void load_kernels(const std::string& path) {
  KernelFile& file = kernel_files.emplace_back();
  file.bytes = read_file(path);
  file.wrapper.image = file.bytes.data();
  void* image = REAL(__cudaRegisterFatBinary)(&file.wrapper);
  constexpr std::string_view kEntry = ".visible .entry ";
  for (std::size_t at = 0; (at = file.bytes.find(kEntry, at)) != std::string::npos;) {
    at += kEntry.size();
    std::string& name = file.names.emplace_back(file.bytes, at, file.bytes.find('(', at) - at);
    __cudaRegisterFunction(image, name.c_str(), name.data(), name.c_str(), -1, nullptr, nullptr,
                           nullptr, nullptr, nullptr);
  }
  REAL(__cudaRegisterFatBinaryEnd)(image);
}

void start_host_process(const std::string& program) {
  running_host.emplace(Command{{program}}, true);
}

HostProcess* host_process() { return running_host ? &*running_host : nullptr; }

void load_module(const std::string& path) {
  const std::string error =
      running_host ? running_host->load_module(path) : host::load_module(path);
  if (!error.empty()) throw std::runtime_error(error);
}

host::CallOutcome call_function(const Step& step) {
  const host::ModuleCall call{
      step.module, step.returns_real, step.name, {step.reals, step.arguments}};
  return running_host ? running_host->call_module(call) : host::call_module(call);
}

bool launch_kernel(const Step& step) {
  const auto kernel = account().kernels.find(from_name(step.name));
  if (kernel == account().kernels.end()) return false;
  auto values = step.arguments;
  std::array<void*, Step::kMostArguments> arguments{};
  for (std::size_t i = 0; i < arguments.size(); ++i) arguments[i] = &values[step.starts[i]];
  const cudaLaunchConfig_t shape{dim3(step.grid[0], step.grid[1]),
                                 dim3(step.block[0], step.block[1]), step.shared_bytes};
  check(cudaLaunchKernelExC(&shape, kernel->second, arguments.data()));
  return true;
}

}  // namespace warplab
