#include "student/editor.hpp"

#include <nlohmann/json.hpp>

#include "toolchain/installation.hpp"

namespace warplab {
namespace {

constexpr const char* kOurMark = "-DWARPLAB_EDITOR";

std::vector<std::string> clang_arguments(const Lab& lab) {
  const Installation& tools = installation();
  const fs::path shims = tools.course_root / "grader/editor";
  return {"clang++", "-xcuda", "-std=c++20", kOurMark, "--cuda-host-only", "--cuda-gpu-arch=sm_80",
          "--cuda-path=" + tools.nvcc.parent_path().parent_path().string(), "-nocudalib",
          "-Wno-unknown-cuda-version", "-Xclang", "-fcuda-allow-variadic-functions",
          // Texture references left CUDA in 12.0, and clang before 16 still declares them.
          "-D__CLANG_CUDA_TEXTURE_INTRINSICS_H__", "-I" + lab.folder.string(),
          // Debian's own toolkit is in /usr/include, which must stay after the C++ library.
          tools.cuda_include_folder == "/usr/include" ? "-idirafter" : "-isystem",
          tools.cuda_include_folder, "-isystem", tools.cuda_include_folder / "cccl", "-isystem",
          shims, "-include", shims / "nvcc_builtins.cuh"};
}

}  // namespace

void write_compile_commands(const Workspace& workspace) {
  nlohmann::json commands = nlohmann::json::array();
  for (const Lab& lab : workspace.course.labs) {
    for (const Task& task : lab.tasks) {
      const std::string file = workspace.file_of({&lab, &task});
      std::vector<std::string> arguments = clang_arguments(lab);
      arguments.insert(arguments.end(), {"-c", file});
      commands.push_back(
          {{"directory", workspace.root.string()}, {"file", file}, {"arguments", arguments}});
    }
  }
  const std::string text = commands.dump(1, ' ', false, nlohmann::json::error_handler_t::replace);
  const fs::path path = workspace.root / "compile_commands.json";
  try {
    const std::string old = fs::exists(path) ? read_file(path) : kOurMark;
    if (old == text || fs::is_symlink(path) || old.find(kOurMark) == std::string::npos) return;
    write_file(path, text);
  } catch (const std::system_error&) {
    // Nobody edits a workspace that cannot be written.
  }
}

}  // namespace warplab
