// The way from a module's calls to the runtime, through the account. On a card the module calls
// functions that the worker exports; on the emulator its calls come as messages.
#pragma once

#include <functional>

#include "host/connection.hpp"

namespace warplab {

// Each reads the rest of a message, makes the call, and gives what to answer with.
using Answering = std::function<void(host::Connection&)>;
Answering forward_call(host::Connection& program);
Answering forward_launch(host::Connection& program);

}  // namespace warplab
