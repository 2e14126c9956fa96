#pragma once

#include <fstream>
#include <sstream>
#include <stdexcept>
#include <string>

#include "emulator/launch/gpu.hpp"

namespace warplab::emulator {

inline std::string read_whole_file(const std::string& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

inline std::string ptx_of(const std::string& stem) {
  return read_whole_file(KERNEL_PTX_DIR "/" + stem + ".ptx");
}

// A device with one file of kernels/ loaded.
struct LoadedKernels {
  explicit LoadedKernels(const std::string& stem) : module(device.load({ptx_of(stem)})) {}

  Address zeros(std::size_t bytes) {
    const Address address = device.memory().allocate(MemoryKind::kDevice, bytes);
    device.memory().fill(address, 0, bytes);
    return address;
  }

  template <class T>
  std::vector<T> download(Address address, std::size_t count) {
    std::vector<T> values(count);
    device.memory().read(address, std::as_writable_bytes(std::span(values)));
    return values;
  }

  template <class Parameters>
  LaunchResult run(const std::string& name, Launch launch, const Parameters& parameters) {
    const Kernel* kernel = device.find_kernel(module, name);
    if (kernel == nullptr) throw std::runtime_error("no kernel " + name);
    launch.parameters = std::as_bytes(std::span(&parameters, 1));
    return device.launch(*kernel, launch);
  }

  HostSide no_program;
  Gpu device{no_program};
  ModuleId module;
};

}  // namespace warplab::emulator
