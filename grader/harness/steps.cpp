#include "harness/steps.hpp"

namespace warplab {
namespace {

using host::PassedArguments;

// The words past the caller's own are whatever its stack holds.
template <std::size_t... Real, std::size_t... Word>
auto keeper(std::index_sequence<Real...>, std::index_sequence<Word...>) {
  return +[](std::tuple_element_t<Real, decltype(PassedArguments::reals)>... reals,
             std::tuple_element_t<Word, decltype(PassedArguments::words)>... words) {
    last_passed = {{reals...}, {words...}};
  };
}

}  // namespace

thread_local PassedArguments last_passed;
void (*const keep_passed_arguments)() =
    reinterpret_cast<void (*)()>(keeper(std::make_index_sequence<PassedArguments::kReals>(),
                                        std::make_index_sequence<PassedArguments::kWords>()));

}  // namespace warplab
