// What the modules have done with the runtime. forwarders.cpp keeps it.
#pragma once

#include <map>
#include <string>

#include "support/descriptor.hpp"
#include "worker/protocol.hpp"

namespace warplab {

struct Ledger {
  struct Variable {
    const void* handle = nullptr;
    std::size_t bytes = 0;
    bool constant = false;
  };

  const Descriptor* channel = nullptr;  // for notices
  RunSettings settings;                 // of the present run
  Usage usage;                          // of the present run
  std::map<Address, std::uint64_t> device_allocations;
  std::map<std::string, const void*> kernels;  // by mangled name
  std::map<std::string, Variable> variables;
};

Ledger& ledger();

}  // namespace warplab
