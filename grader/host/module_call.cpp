#include "host/module_call.hpp"

#include <dlfcn.h>

#include <bit>
#include <exception>
#include <string_view>
#include <typeinfo>
#include <vector>

namespace warplab::host {
namespace {

std::vector<void*> modules;

std::uint64_t call_at(void* address, const ModuleCall& call) {
  // On x86-64 and AArch64 the first six integers and the first six floating-point values travel
  // in two separate rows of registers, so one signature serves every function of scalars.
  using Word = std::uint64_t;
  using AnyFunction =
      Word (*)(Word, Word, Word, Word, Word, Word, double, double, double, double, double, double);
  std::array<Word, ModuleCall::kMostArguments> words{};
  std::array<double, ModuleCall::kMostArguments> reals{};
  for (std::size_t i = 0, word = 0, real = 0; i < ModuleCall::kMostArguments; ++i) {
    if ((call.floating >> i & 1) != 0) {
      reals[real++] = std::bit_cast<double>(call.arguments[i]);
    } else {
      words[word++] = call.arguments[i];
    }
  }
  return reinterpret_cast<AnyFunction>(address)(words[0], words[1], words[2], words[3], words[4],
                                                words[5], reals[0], reals[1], reals[2], reals[3],
                                                reals[4], reals[5]);
}

}  // namespace

std::string load_module(const std::string& path) {
  void* module = ::dlopen(path.c_str(), RTLD_NOW);
  if (module == nullptr) return ::dlerror();
  modules.push_back(module);
  return {};
}

CallOutcome call_module(const ModuleCall& call) {
  void* address = ::dlsym(modules.at(call.module), call.name.data());
  if (address == nullptr) return {CallOutcome::End::kNoSuchFunction};
  CallOutcome outcome;
  try {
    outcome.returned = call_at(address, call);
  } catch (const std::exception& error) {
    outcome.end = CallOutcome::End::kThrew;
    std::string_view(error.what()).copy(outcome.message.data(), sizeof(Name) - 1);
    std::string_view(typeid(error).name()).copy(outcome.exception_type.data(), sizeof(Name) - 1);
  }
  return outcome;
}

}  // namespace warplab::host
