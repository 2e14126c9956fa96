// A user's file is compiled where it lies, so that its includes work as they do for nvcc itself.
#pragma once

#include "toolchain/compiler.hpp"

namespace warplab {

// As nvcc's -I, -D and -std.
struct CompileOptions {
  std::vector<std::string> include_folders;
  std::vector<std::string> definitions;
  std::string standard;  // empty for nvcc's own
};

enum class Language : std::uint8_t { kHost, kCuda, kRelocatableCuda };

// Other files are C or C++.
bool is_cuda_file(const fs::path& file);
bool uses_openmp(const fs::path& file);

// The build changes whenever the file, or a local file that it includes, does.
Build compile_in_place(const fs::path& file, const CompileOptions& options, Language language);

}  // namespace warplab
