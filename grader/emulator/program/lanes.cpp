#include "emulator/program/lanes.hpp"

#include <cstdlib>

namespace warplab::emulator {

#if defined(__x86_64__)
bool has_wide_vectors() {
  static const bool available = [] {
    __builtin_cpu_init();
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
           __builtin_cpu_supports("bmi2") && std::getenv("WARPLAB_EMULATOR_NO_AVX2") == nullptr;
  }();
  return available;
}
#endif

}  // namespace warplab::emulator
