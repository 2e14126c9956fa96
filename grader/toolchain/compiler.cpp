#include "toolchain/compiler.hpp"

#include <fmt/core.h>

#include <stdexcept>

#include "support/text.hpp"
#include "toolchain/installation.hpp"

namespace warplab {
namespace {

constexpr std::size_t kMessageBytes = 64 << 10;
constexpr std::uintmax_t kRoomToCompile = 256 << 20;

std::string cache_key(const Command& command, const Build& build) {
  std::string identity = installation().toolkit_version + '\n' + join(command.arguments, "\n");
  for (const InputFile& input : build.inputs) {
    identity += fmt::format("\n{}\n{}\n{}", input.name, input.contents.size(), input.contents);
  }
  return sha256(identity).substr(0, 32);
}

Built read_entry(const fs::path& entry, const Build& build) {
  const fs::path output = entry / build.output_name;
  return {fs::exists(output) ? output : fs::path(), read_file(entry / "messages")};
}

void erase_all(std::string& text, const std::string& unwanted) {
  for (std::size_t at = 0; (at = text.find(unwanted, at)) != std::string::npos;) {
    text.erase(at, unwanted.size());
  }
}

// Such a failure says nothing about the code. The sandbox's own limits do.
bool was_killed_from_outside(const Outcome& outcome) {
  if (outcome.timed_out || outcome.errors.find("stopped for using") != std::string::npos)
    return false;
  for (const std::string_view line : split_lines(outcome.errors)) {
    if (line == "Killed" || line.ends_with(": Killed signal terminated program cc1plus") ||
        (line.starts_with("nvcc error") && line.find("signal 9") != std::string_view::npos)) {
      return true;
    }
  }
  return outcome.signal != 0;
}

Outcome run_nvcc(Command command, const Build& build, const fs::path& folder,
                 const Confinement& confine, int seconds) {
  for (const InputFile& input : build.inputs)
    write_scratch_file(folder / input.name, input.contents);
  command.directory = folder;
  // The course's flags are the only ones, whatever the user's shell or conda would add.
  command.environment = {
      {"TMPDIR", folder}, {"LC_ALL", "C"}, {"NVCC_PREPEND_FLAGS", ""}, {"NVCC_APPEND_FLAGS", ""}};
  if (confine) command = confine(command, {.writable = {folder}});
  return run_process(command, {.seconds = 1.0 * seconds, .output_bytes = kMessageBytes});
}

}  // namespace

Compiler::Compiler(const Backend& backend, fs::path cache, Confinement confine, int seconds_allowed)
    : architecture_flags_(backend.architecture_flags()),
      cache_(std::move(cache)),
      confine_(std::move(confine)),
      seconds_allowed_(seconds_allowed) {}

Command Compiler::command() const {
  Command command{{installation().nvcc}};
  for (const auto* flags : {&installation().nvcc_flags, &architecture_flags_}) {
    command.arguments.insert(command.arguments.end(), flags->begin(), flags->end());
  }
  return command;
}

std::string Compiler::device_link_flag() const {
  const std::string& ptx_flag = architecture_flags_.front();
  return ptx_flag.substr(0, ptx_flag.rfind('=')) + "=sm" + ptx_flag.substr(ptx_flag.rfind('_'));
}

void Compiler::prove_that_nvcc_works() const {
  const TemporaryFolder workshop;
  if (fs::space(workshop.path()).available < kRoomToCompile) {
    throw std::runtime_error("there is too little disk space to compile in " +
                             workshop.path().parent_path().string());
  }
  Command nvcc = command();
  nvcc.arguments.insert(nvcc.arguments.end(), {"-c", "probe.cu"});
  const Outcome outcome = run_nvcc(nvcc, {{{"probe.cu", "__global__ void probe() {}\n"}}},
                                   workshop.path(), confine_, kCompileSeconds);
  if (!outcome.succeeded()) {
    throw std::runtime_error("nvcc cannot compile even an empty kernel:\n" + outcome.errors);
  }
}

Built Compiler::build(const Build& build) const {
  Command nvcc = command();
  nvcc.arguments.insert(nvcc.arguments.end(), build.arguments.begin(), build.arguments.end());
  nvcc.arguments.insert(nvcc.arguments.end(), {"-o", build.output_name});
  // Code that compiled in the open may have read files that a sandbox hides.
  const fs::path entry = cache_ / (cache_key(nvcc, build) + (confine_ ? "-confined" : ""));
  if (fs::exists(entry)) return read_entry(entry, build);

  // nvcc passes paths through a shell, so it works in a folder with a plain name.
  const TemporaryFolder workshop;
  const Outcome outcome = run_nvcc(nvcc, build, workshop.path(), confine_, seconds_allowed_);
  std::string messages = outcome.errors + outcome.output;
  erase_all(messages, workshop.path().string() + "/");
  if (!outcome.succeeded()) {
    if (was_killed_from_outside(outcome)) {
      throw std::runtime_error("the compiler was killed, perhaps for lack of memory:\n" + messages);
    }
    prove_that_nvcc_works();
    if (outcome.timed_out) {
      messages = fmt::format("error: compiling did not end within {} seconds\n", seconds_allowed_);
    }
    return {.messages = messages};
  }
  const TemporaryFolder draft(cache_);
  write_file(draft.path() / "entry" / build.output_name,
             read_file(workshop.path() / build.output_name));
  write_scratch_file(draft.path() / "entry/messages", messages);
  std::error_code someone_was_faster;
  fs::rename(draft.path() / "entry", entry, someone_was_faster);
  return read_entry(entry, build);
}

}  // namespace warplab
