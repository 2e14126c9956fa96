#include "toolchain/installation.hpp"

#include <cstdlib>

#include "toolchain/configuration.hpp"

namespace warplab {
namespace {

Installation locate() {
  // An installed copy keeps the build folder's layout, and adds the course beside the programs.
  fs::path programs = fs::read_symlink("/proc/self/exe").parent_path().parent_path();
  const bool installed = fs::is_directory(programs / "repository");
  if (!installed) programs = WARPLAB_BUILD_FOLDER;
  return {.version = WARPLAB_VERSION,
          .course_root = installed ? programs / "repository" : WARPLAB_SOURCE_FOLDER,
          .programs = programs,
          .worker = programs / "worker/warplab-worker",
          .checks = programs / "harness/warplab-checks",
          .emulator_library = programs / "emulator/runtime/libwarplab_emulator.so",
          .thin_runtime = programs / "host/libwarplab_runtime.so",
          .host_program = programs / "host/warplab-host",
          .checked_host_program = programs / "host/warplab-checked-host",
          .sanitizer_library = fs::weakly_canonical(WARPLAB_SANITIZER_LIBRARY),
          .nvcc = WARPLAB_NVCC,
          .toolkit_version = WARPLAB_TOOLKIT_VERSION,
          .host_compiler = WARPLAB_HOST_COMPILER,
          .cuda_include_folder = fs::weakly_canonical(WARPLAB_CUDA_INCLUDE_FOLDER),
          .cuda_library_folder = fs::weakly_canonical(WARPLAB_CUDA_LIBRARY_FOLDER),
          .gpu_runtime_library = fs::weakly_canonical(WARPLAB_GPU_RUNTIME_LIBRARY),
          .nvcc_flags = {WARPLAB_NVCC_FLAGS},
          .checks_compiler = {WARPLAB_CHECKS_COMPILER},
          .architectures = {WARPLAB_ARCHITECTURES},
          .default_backend = WARPLAB_BACKEND,
          .architecture = WARPLAB_ARCHITECTURE};
}

}  // namespace

const Installation& installation() {
  static const Installation found = locate();
  return found;
}

fs::path default_cache_folder() {
  if (const char* chosen = std::getenv("WARPLAB_CACHE")) return fs::absolute(chosen);
  if (installation().programs == WARPLAB_BUILD_FOLDER) return installation().programs / "cache";
  if (const char* caches = std::getenv("XDG_CACHE_HOME")) return fs::path(caches) / "warplab";
  const char* home = std::getenv("HOME");
  return fs::absolute(home != nullptr ? home : ".") / ".cache/warplab";
}

}  // namespace warplab
