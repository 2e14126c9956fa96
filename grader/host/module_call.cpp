#include "host/module_call.hpp"

#include <dlfcn.h>

#include <bit>
#include <exception>
#include <string_view>
#include <tuple>
#include <typeinfo>
#include <vector>

namespace warplab::host {
namespace {

std::vector<void*> modules;

template <class Result>
std::uint64_t call_at(void* address, const PassedArguments& arguments) {
  const auto call = [&](auto... all) {
    return reinterpret_cast<Result (*)(decltype(all)...)>(address)(all...);
  };
  return std::bit_cast<std::uint64_t>(
      std::apply(call, std::tuple_cat(arguments.reals, arguments.words)));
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
    outcome.returned =
        (call.returns_real ? call_at<double> : call_at<std::uint64_t>)(address, call.arguments);
  } catch (const std::exception& error) {
    outcome.end = CallOutcome::End::kThrew;
    std::string_view(error.what()).copy(outcome.message.data(), sizeof(Name) - 1);
    std::string_view(typeid(error).name()).copy(outcome.exception_type.data(), sizeof(Name) - 1);
  }
  return outcome;
}

}  // namespace warplab::host
