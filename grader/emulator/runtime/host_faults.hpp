#pragma once

namespace warplab::emulator {

// Turns a fault of host code on the device's memory into a finding. Where a card would crash the
// program, the crash still follows.
void install_host_fault_handler();

}  // namespace warplab::emulator
