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

// -Bsymbolic: a function named like one of the C library's must still be the student's own.
Build as_module(Build build) {
  build.arguments.insert(build.arguments.end(), {"-shared", "-cudart=none", "-cudadevrt=none",
                                                 "--no-device-link", "-Xlinker=-Bsymbolic"});
  build.output_name = "task.so";
  return build;
}

Build as_relocatable_object(const Compiler& compiler, Build build) {
  build.arguments.insert(build.arguments.end(), {"-c", "-rdc=true", compiler.device_link_flag()});
  build.output_name = "relocatable.o";
  return build;
}

// In steps: nvcc leaves the device link out of any link that has no runtime library.
Built link_with_given_files(const Compiler& compiler, const Selection& selection,
                            const Build& own) {
  Built compiled = compiler.build(as_relocatable_object(compiler, own));
  if (compiled.output.empty()) return compiled;
  Build objects;
  const auto add_object = [&](const fs::path& source, const fs::path& object) {
    objects.inputs.push_back({source.stem().string() + ".o", read_file(object)});
    objects.arguments.push_back(objects.inputs.back().name);
  };
  add_object(selection.task->file_name(), compiled.output);
  for (const std::string& link : selection.task->links) {
    const std::string name = fs::path(selection.lab->name) / link;
    const Build given{with_included_files(selection.lab->folder.parent_path(), name), {name}};
    add_object(name, build_or_throw(compiler, as_relocatable_object(compiler, given)));
  }
  Build device_link{objects.inputs, objects.arguments, "linked.o"};
  device_link.arguments.insert(device_link.arguments.end(),
                               {"-dlink", "-cudadevrt=none", compiler.device_link_flag()});
  Built linked = compiler.build(device_link);
  if (linked.output.empty()) return linked;
  add_object("linked-device-code", linked.output);
  Built module = compiler.build(as_module(objects));
  module.messages.insert(0, compiled.messages);
  return module;
}

}  // namespace

Built build_module(const Compiler& compiler, const Selection& selection,
                   const std::vector<InputFile>& sources,
                   const std::vector<std::string>& more_flags) {
  Build own{interface_files(*selection.lab), {sources.front().name, "-I", selection.lab->name}};
  own.inputs.insert(own.inputs.end(), sources.begin(), sources.end());
  own.arguments.insert(own.arguments.end(), more_flags.begin(), more_flags.end());
  if (selection.task->links.empty()) return compiler.build(as_module(own));
  return link_with_given_files(compiler, selection, own);
}

std::vector<fs::path> build_grader_kernels(const Compiler& compiler, const Lab& lab) {
  std::vector<fs::path> files;
  for (auto [grader, name] :
       {std::pair(installation().course_root / "grader", fs::path("worker/probes.cu")),
        {lab.course_root() / "grader", "checks" / fs::path(lab.name) / "baseline.cu"}}) {
    // A handout has them only as PTX, which gives no answer away.
    if (!fs::exists(grader / name)) name.replace_extension(".ptx");
    if (!fs::exists(grader / name)) continue;
    files.push_back(build_or_throw(
        compiler, {with_included_files(grader, name), {"-fatbin", name}, "kernels.fatbin"}));
  }
  return files;
}

}  // namespace warplab
