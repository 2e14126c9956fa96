#include "worker/forwarders.hpp"

#include <numeric>

#include "host/messages.hpp"
#include "worker/account.hpp"

namespace warplab {
namespace {

// `Cost` is given a tuple of a costs::Call and the arguments.
template <std::uint16_t Number, class Signature, class Cost>
struct Counted;

template <std::uint16_t Number, class Result, class... Parameters, class Cost>
struct Counted<Number, Result(Parameters...), Cost> {
  static Result call(Parameters... values) {
    static const auto real = reinterpret_cast<Result (*)(Parameters...)>(
        require_in_runtime(host::kFunctionNames[Number].data()));
    costs::Call call{[&] {
      if constexpr (std::is_void_v<Result>) {
        real(values...);
        return cudaSuccess;
      } else {
        return real(values...);
      }
    }};
    [[maybe_unused]] const auto note_stream = [&]<class T>(T value) {
      if constexpr (std::is_same_v<T, cudaStream_t>) call.stream = value;
    };
    (note_stream(values), ...);
    return static_cast<Result>(Cost::of(std::tie(call, values...)));
  }
};

template <class Result, class... Parameters>
Answering forward_to(Result (*function)(Parameters...), host::Connection& program) {
  std::tuple<host::Argument<Parameters>...> arguments;
  std::apply([&](auto&... each) { (each.receive(program), ...); }, arguments);
  const auto make = [&] {
    return std::apply([&](auto&... each) { return function(each.local()...); }, arguments);
  };
  std::conditional_t<std::is_void_v<Result>, char, Result> answer{};
  if constexpr (std::is_void_v<Result>) {
    make();
  } else {
    answer = make();
  }
  return [=](host::Connection& to) {
    to.put(answer);
    std::apply([&](auto&... each) { (each.send_back(to), ...); }, arguments);
  };
}

}  // namespace
}  // namespace warplab

#define NAMED(...) call __VA_OPT__(, ) __VA_ARGS__
#define COUNTED(how, name, arguments, cost)           \
  namespace warplab::costs {                          \
  struct Of_##name {                                  \
    static cudaError_t of(auto all) {                 \
      [[maybe_unused]] auto& [NAMED arguments] = all; \
      return cost;                                    \
    }                                                 \
  };                                                  \
  }                                                   \
  WARPLAB_DEFINE_AS(                                  \
      name,                                           \
      warplab::Counted<WARPLAB_NUMBER_OF(name), decltype(name), warplab::costs::Of_##name>::call)
#include "host/function_table.hpp"

namespace warplab {

Answering forward_call(host::Connection& program) {
  using Forwarder = Answering (*)(host::Connection&);
#define FORWARD_SENT(function) [](host::Connection& from) { return forward_to(function, from); },
#define FORWARD_WRAPPED FORWARD_SENT
#define FORWARD_LOCAL(function) nullptr,
#define FORWARD_LACKING FORWARD_LOCAL
#define FREE(how, name) FORWARD_##how(REAL(name))
#define COUNTED(how, name, ...) FORWARD_##how(&::name)
  static constexpr Forwarder kForwarders[] = {
#include "host/function_table.hpp"
  };
  const auto number = program.get<std::uint16_t>();
  if (number >= std::size(kForwarders) || kForwarders[number] == nullptr)
    return [](host::Connection&) {};
  return kForwarders[number](program);
}

Answering forward_launch(host::Connection& program) {
  const auto launch = program.get<host::Launch>();
  auto bytes = program.get<std::string>();
  const std::vector<std::uint32_t> sizes = emulator_control()->parameter_sizes(launch.kernel);
  const bool is_whole = bytes.size() == std::reduce(sizes.begin(), sizes.end(), std::size_t{0});
  std::vector<void*> arguments;
  for (std::size_t at = 0; is_whole && arguments.size() < sizes.size();
       at += sizes[arguments.size() - 1])
    arguments.push_back(&bytes[at]);
  std::array<cudaLaunchAttribute, 2> attributes{};
  attributes[0].id = cudaLaunchAttributeCooperative;
  attributes[0].val.cooperative = launch.cooperative;
  attributes[1].id = cudaLaunchAttributeClusterDimension;
  const cudaLaunchConfig_t shape{launch.grid,         launch.block,
                                 launch.shared_bytes, launch.stream,
                                 attributes.data(),   launch.in_clusters != 0 ? 2U : 1U};
  const cudaError_t status = cudaLaunchKernelExC(&shape, launch.kernel, arguments.data());
  return [status](host::Connection& to) { to.put(status); };
}

}  // namespace warplab
