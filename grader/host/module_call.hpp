// Loading a task's module and calling its functions, in whichever process runs its host code.
#pragma once

#include <array>
#include <cstdint>
#include <string>

namespace warplab::host {

using Name = std::array<char, 160>;

struct ModuleCall {
  static constexpr std::size_t kMostArguments = 6;

  std::uint8_t module = 0;    // in order of loading
  std::uint8_t floating = 0;  // bit i: argument i is a float or a double
  Name name{};                // mangled
  std::array<std::uint64_t, kMostArguments> arguments{};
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
