#include "standalone/program.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "estimate/card.hpp"
#include "estimate/machine_code.hpp"
#include "standalone/missing_functions.hpp"
#include "support/descriptor.hpp"
#include "support/interrupt.hpp"
#include "support/parallel.hpp"
#include "toolchain/installation.hpp"
#include "trace/stream.hpp"
#include "worker/protocol.hpp"

namespace warplab {
namespace {

std::vector<std::string> runtime_link_arguments(const Backend& backend) {
  const Installation& tools = installation();
  const fs::path runtime = backend.is_gpu() ? tools.gpu_runtime_library : tools.thin_runtime;
  std::vector<std::string> arguments{runtime, "-pthread", "-ldl", "-Xlinker",
                                     "-rpath=" + runtime.parent_path().string()};
  if (!backend.is_gpu()) {
    // conda's linker does not follow the library's own search path, as the loader will.
    arguments.emplace_back("-Wl,--allow-shlib-undefined");
    // The order and the fixed address are those of warplab-checked-host: see host/meson.build.
    arguments.insert(arguments.begin(), "-Wl,--no-as-needed");
    arguments.insert(arguments.end(), {tools.sanitizer_library, "-no-pie", "-Xlinker",
                                       "-rpath=" + tools.sanitizer_library.parent_path().string()});
    return arguments;
  }
  arguments.emplace_back("-Wl,--as-needed");
  for (const char* library : {"libcudadevrt.a", "libcublas.so", "libcufft.so", "libcurand.so",
                              "libcusolver.so", "libcusparse.so", "stubs/libcuda.so"}) {
    const fs::path path = tools.cuda_library_folder / library;
    if (fs::exists(path)) arguments.push_back(path);
  }
  return arguments;
}

Descriptor create_file(const fs::path& path) {
  return {::open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, 0600),
          "cannot create " + path.string()};
}

}  // namespace

Program::Program(const std::vector<fs::path>& files, Backend backend, CompileOptions options)
    : backend_(std::move(backend)), options_(std::move(options)), name_(files.front().stem()) {
  std::vector<std::string> objects = compile(files, std::ranges::count_if(files, is_cuda_file) > 1);
  if (objects.empty() && messages_.find("requires separate compilation") != std::string::npos) {
    objects = compile(files, true);
  }
  if (!objects.empty()) link(objects, files);
}

std::vector<std::string> Program::compile(const std::vector<fs::path>& files, bool relocatable) {
  const Compiler compiler(backend_, default_cache_folder());
  messages_.clear();
  std::vector<std::string> objects;
  const auto add_object = [&](const Built& built) {
    messages_ += built.messages;
    objects.push_back(built.output);
    return !built.output.empty();
  };
  std::vector<Built> built(files.size());
  for_each_in_parallel(files.size(), usable_cores(), [&](std::size_t i) {
    const bool is_cuda = is_cuda_file(files[i]) || files.size() == 1;
    const Language cuda = relocatable ? Language::kRelocatableCuda : Language::kCuda;
    Build build = compile_in_place(files[i], options_, is_cuda ? cuda : Language::kHost);
    if (!backend_.is_gpu()) build.arguments.emplace_back(kCheckHostCode);
    built[i] = compiler.build(build);
  });
  if (!std::ranges::all_of(built, add_object)) return {};
  if (!relocatable) return objects;

  Build device_link{.arguments = {"-dlink"}, .output_name = "device_link.o"};
  if (!backend_.is_gpu()) device_link.arguments.emplace_back("--cudadevrt=none");
  for (const std::string& object : objects) {
    device_link.inputs.push_back(
        {fmt::format("{}.o", device_link.inputs.size()), read_file(object)});
    device_link.arguments.push_back(device_link.inputs.back().name);
  }
  if (!add_object(compiler.build(device_link))) return {};
  return objects;
}

void Program::link(const std::vector<std::string>& objects, const std::vector<fs::path>& files) {
  const fs::path main_file = fs::absolute(files.front());
  Command linker{{installation().host_compiler, "-o", executable()}, {{"LC_ALL", "C"}}};
  for (const auto& arguments : {objects, runtime_link_arguments(backend_)}) {
    linker.arguments.insert(linker.arguments.end(), arguments.begin(), arguments.end());
  }
  if (std::any_of(files.begin(), files.end(), uses_openmp))
    linker.arguments.emplace_back("-fopenmp");
  const Outcome outcome = run_process(linker);
  if (outcome.succeeded()) return;
  if (outcome.errors.find("undefined reference to `main'") != std::string::npos) {
    throw std::runtime_error(main_file.filename().string() +
                             " has no main(). For a lab's task, use `warplab check`.");
  }
  if (!backend_.is_gpu()) unsupported_ = missing_cuda_functions(outcome.errors, main_file);
  if (!unsupported_.empty()) return;
  if (outcome.errors.find("undefined reference") == std::string::npos &&
      outcome.errors.find("multiple definition") == std::string::npos) {
    throw std::runtime_error("the linker failed:\n" + outcome.errors);
  }
  messages_ += outcome.errors;
}

Command Program::command(const std::vector<std::string>& arguments) const {
  Command command;
  if (!backend_.is_gpu())
    command = {{installation().worker, installation().emulator_library, "--"},
               {{"ASAN_OPTIONS", ""},
                {estimate::kCardVariable, card_model},
                {estimate::kAssemblyCacheVariable, default_cache_folder() / "assembled"}}};
  command.arguments.push_back(executable());
  command.arguments.insert(command.arguments.end(), arguments.begin(), arguments.end());
  return command;
}

ProgramRun Program::run(const std::vector<std::string>& arguments, bool capture_output) const {
  const TemporaryFolder scratch;
  const Descriptor trace = create_file(scratch.path() / "trace");
  const Descriptor output = create_file(scratch.path() / "output");
  Command started = command(arguments);
  std::map<int, int> descriptors;
  if (!backend_.is_gpu()) {
    started.environment[kTraceFdVariable] = std::to_string(kTraceDescriptor);
    descriptors[kTraceDescriptor] = trace.get();
  }
  if (capture_output) descriptors[1] = output.get();
  Process process(started, descriptors);
  const InterruptRelay relay(process.id());
  const Ending ending = process.wait();
  return {ending, read_trace(read_file(scratch.path() / "trace")),
          read_file(scratch.path() / "output"), relay.was_interrupted()};
}

}  // namespace warplab
