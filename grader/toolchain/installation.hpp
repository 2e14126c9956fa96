// Where this build of Warplab finds its own parts and the toolkit.
#pragma once

#include <string>
#include <vector>

#include "support/files.hpp"

namespace warplab {

struct Installation {
  std::string version;
  fs::path course_root;  // of the labs that come with it: the checkout, or its installed copy
  fs::path programs;     // the folder below which the next six lie
  fs::path worker;
  fs::path checks;
  fs::path emulator_library;
  fs::path thin_runtime;  // what a program on the emulator is linked with
  fs::path host_program;
  fs::path checked_host_program;
  fs::path sanitizer_library;
  fs::path nvcc;
  std::string toolkit_version;  // "13.0"
  fs::path host_compiler;
  fs::path cuda_include_folder;
  fs::path cuda_library_folder;
  fs::path gpu_runtime_library;
  std::vector<std::string> nvcc_flags;
  std::vector<std::string> checks_compiler;  // with its flags
  std::vector<int> architectures;            // what nvcc can compile for: 75, 80, ...
  std::string default_backend;               // Meson's gpu_backend
  std::string architecture;                  // Meson's gpu_arch

  bool is_installed() const { return course_root == programs / "repository"; }
};

const Installation& installation();

// Compiled tasks and the like; safe to delete. WARPLAB_CACHE moves it.
fs::path default_cache_folder();

}  // namespace warplab
