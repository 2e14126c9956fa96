#include "grading/modules.hpp"

#include <stdexcept>

#include "grading/sources.hpp"
#include "toolchain/installation.hpp"

namespace warplab {
namespace {

fs::path build_or_throw(const Compiler& compiler, const Build& build) {
  const Built built = compiler.build(build);
  if (built.output.empty()) {
    throw std::runtime_error("the course's own " + build.inputs.front().name +
                             " does not compile:\n" + built.messages);
  }
  return built.output;
}

}  // namespace

Built build_module(const Compiler& compiler, const Selection& selection,
                   const std::vector<InputFile>& sources,
                   const std::vector<std::string>& more_flags) {
  const Lab& lab = *selection.lab;
  const fs::path labs = lab.folder.parent_path();
  // -Bsymbolic: a function named like one of the C library's must still be the student's own.
  Build build{.arguments = {sources.front().name, "-I", lab.name, "-shared", "-cudart=none",
                            "-Xlinker=-Bsymbolic"},
              .output_name = "task.so"};
  if (selection.task->links.empty()) {
    build.arguments.emplace_back("--no-device-link");
  } else {
    build.arguments.insert(build.arguments.end(), {"-rdc=true", compiler.device_link_flag()});
  }
  build.arguments.insert(build.arguments.end(), more_flags.begin(), more_flags.end());

  build.inputs = interface_files(lab);
  build.inputs.insert(build.inputs.end(), sources.begin(), sources.end());
  // Compiled apart, so that a change to the student's file does not compile them again.
  for (const std::string& link : selection.task->links) {
    const std::string name = fs::path(lab.name) / link;
    const fs::path object =
        build_or_throw(compiler, {with_included_files(labs, name),
                                  {"-rdc=true", compiler.device_link_flag(), "-c", name},
                                  "given.o"});
    build.inputs.push_back({name + ".o", read_file(object)});
    build.arguments.push_back(name + ".o");
  }
  return compiler.build(build);
}

std::vector<fs::path> build_grader_kernels(const Compiler& compiler, const Lab& lab) {
  const fs::path grader = installation().course_root / "grader";
  std::vector<fs::path> files;
  for (fs::path name :
       {fs::path("worker/probes.cu"), "checks" / fs::path(lab.name) / "baseline.cu"}) {
    // A handout has them only as PTX, which gives no answer away.
    if (!fs::exists(grader / name)) name.replace_extension(".ptx");
    if (!fs::exists(grader / name)) continue;
    files.push_back(build_or_throw(
        compiler, {with_included_files(grader, name), {"-fatbin", name}, "kernels.fatbin"}));
  }
  return files;
}

}  // namespace warplab
