#pragma once

namespace warplab::emulator {

// Turns a crash of host code on the device's memory into a finding. The crash still follows.
void install_host_fault_handler();

}  // namespace warplab::emulator
