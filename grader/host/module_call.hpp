// Loading a task's module and calling its functions, in whichever process runs its host code.
#pragma once

#include <array>
#include <cstdint>
#include <string>

namespace warplab::host {

using Name = std::array<char, 160>;

// A call's arguments as the processor passes them. On x86-64 and AArch64 up to eight values travel
// in the registers for floating point, and all else in the other registers and then on the stack.
// So one signature serves every function.
struct PassedArguments {
  static constexpr std::size_t kReals = 8;
  static constexpr std::size_t kWords = 32;

  std::array<double, kReals> reals{};
  std::array<std::uint64_t, kWords> words{};
};

struct ModuleCall {
  std::uint8_t module = 0;  // in order of loading
  bool returns_real = false;
  Name name{};  // mangled
  PassedArguments arguments;
};

struct CallOutcome {
  enum class End : std::uint8_t { kReturned, kThrew, kNoSuchFunction };

  End end = End::kReturned;
  Name message{};         // the exception's
  Name exception_type{};  // mangled
  std::uint64_t returned = 0;
};

// Runs the module's static initializers. Gives the dynamic linker's message, or nothing.
std::string load_module(const std::string& path);
CallOutcome call_module(const ModuleCall& call);

}  // namespace warplab::host
