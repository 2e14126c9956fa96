#include "worker/code.hpp"

#include <dlfcn.h>

#include <bit>
#include <deque>
#include <vector>

#include "support/files.hpp"
#include "worker/bytes.hpp"
#include "worker/ledger.hpp"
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
std::vector<void*> modules;

}  // namespace

void load_kernels(const std::string& path) {
  KernelFile& file = kernel_files.emplace_back();
  file.bytes = read_file(path);
  file.wrapper.image = file.bytes.data();
  void** image = REAL(__cudaRegisterFatBinary)(&file.wrapper);
  constexpr std::string_view kEntry = ".visible .entry ";
  for (std::size_t at = 0; (at = file.bytes.find(kEntry, at)) != std::string::npos;) {
    at += kEntry.size();
    std::string& name = file.names.emplace_back(file.bytes, at, file.bytes.find('(', at) - at);
    __cudaRegisterFunction(image, name.c_str(), name.data(), name.c_str(), -1, nullptr, nullptr,
                           nullptr, nullptr, nullptr);
  }
  REAL(__cudaRegisterFatBinaryEnd)(image);
}

void load_module(const std::string& path) {
  // A module's kernel must not take the place of one of the grader's by sharing its name.
  std::map<std::string, const void*> earlier = ledger().kernels;
  void* module = ::dlopen(path.c_str(), RTLD_NOW);
  if (module == nullptr) throw std::runtime_error(::dlerror());
  modules.push_back(module);
  earlier.merge(ledger().kernels);
  ledger().kernels = earlier;
}

bool call_function(const Step& step, std::uint64_t& returned) {
  void* address = ::dlsym(modules.at(step.module), step.name.data());
  if (address == nullptr) return false;
  // On x86-64 and AArch64 the first six integers and the first six floating-point values travel
  // in two separate rows of registers, so one signature serves every function of scalars.
  using Word = std::uint64_t;
  using AnyFunction =
      Word (*)(Word, Word, Word, Word, Word, Word, double, double, double, double, double, double);
  std::array<Word, Step::kMostArguments> words{};
  std::array<double, Step::kMostArguments> reals{};
  for (std::size_t i = 0, word = 0, real = 0; i < Step::kMostArguments; ++i) {
    if ((step.floating >> i & 1) != 0) {
      reals[real++] = std::bit_cast<double>(step.arguments[i]);
    } else {
      words[word++] = step.arguments[i];
    }
  }
  returned = reinterpret_cast<AnyFunction>(address)(words[0], words[1], words[2], words[3],
                                                    words[4], words[5], reals[0], reals[1],
                                                    reals[2], reals[3], reals[4], reals[5]);
  return true;
}

bool launch_kernel(const Step& step) {
  const auto kernel = ledger().kernels.find(from_name(step.name));
  if (kernel == ledger().kernels.end()) return false;
  auto values = step.arguments;
  std::array<void*, Step::kMostArguments> arguments{};
  for (std::size_t i = 0; i < values.size(); ++i) arguments[i] = &values[i];
  check(cudaLaunchKernel(kernel->second, dim3(step.grid[0], step.grid[1]),
                         dim3(step.block[0], step.block[1]), arguments.data(), step.shared_bytes,
                         nullptr));
  return true;
}

}  // namespace warplab
