#include "toolchain/compiler.hpp"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>
#include <optional>
#include <stdexcept>

#include "support/guard_status.hpp"
#include "support/text.hpp"
#include "toolchain/installation.hpp"

namespace warplab {
namespace {

constexpr std::size_t kMessageBytes = 64 << 10;
constexpr std::uintmax_t kRoomToCompile = 256 << 20;
constexpr double kShareOfLimitSeen = 0.95;  // the kernel accounts for time in two ways
constexpr double kPatienceFactor = 10;      // by the clock, beside the limit on processor time

std::string cache_key(const Command& command, const Build& build) {
  std::string identity = installation().toolkit_version + '\n' + join(command.arguments, "\n");
  for (const InputFile& input : build.inputs) {
    identity += fmt::format("\n{}\n{}\n{}", input.name, input.contents.size(), input.contents);
  }
  return sha256(identity).substr(0, 32);
}

void erase_all(std::string& text, const std::string& unwanted) {
  for (std::size_t at = 0; (at = text.find(unwanted, at)) != std::string::npos;) {
    text.erase(at, unwanted.size());
  }
}

// A compiler that was killed fails too, but finds no fault with the code.
bool reports_an_error(const std::string& messages) {
  const std::vector<std::string_view> lines = split_lines(messages);
  return std::any_of(lines.begin(), lines.end(), [](std::string_view text) {
    const std::string line(text);
    const auto is_like = [&](const char* pattern) {
      return ::fnmatch(pattern, line.c_str(), FNM_EXTMATCH | FNM_CASEFOLD) == 0;
    };
    // Quoted source is indented, and a tool's own report has no line number.
    const bool is_death = is_like("*signal*") && !is_like("*[:(]+([0-9])[:)]*");
    return is_like("[! ]*@(error|fatal)*([ #0-9D-]):*") && !is_death;
  });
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
  command.processor_seconds = seconds;
  return run_process(command,
                     {.seconds = kPatienceFactor * seconds, .output_bytes = kMessageBytes});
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
  if (build.standard) {
    std::erase_if(nvcc.arguments,
                  [](const std::string& flag) { return flag.starts_with("-std="); });
    if (!build.standard->empty()) nvcc.arguments.push_back("-std=" + *build.standard);
  }
  nvcc.arguments.insert(nvcc.arguments.end(), build.arguments.begin(), build.arguments.end());
  nvcc.arguments.insert(nvcc.arguments.end(), {"-o", build.output_name});
  // Code that compiled in the open may have read files that a sandbox hides.
  const fs::path entry = cache_ / (cache_key(nvcc, build) + (confine_ ? "-confined" : ""));
  if (const std::optional<Built> cached = read_cached(entry / build.output_name)) return *cached;

  // nvcc passes paths through a shell, so it works in a folder with a plain name.
  const TemporaryFolder workshop;
  const Outcome outcome = run_nvcc(nvcc, build, workshop.path(), confine_, seconds_allowed_);
  std::string messages = outcome.errors + outcome.output;
  erase_all(messages, workshop.path().string() + "/");
  if (!outcome.succeeded()) {
    if (outcome.processor_seconds >= kShareOfLimitSeen * seconds_allowed_) {
      return {.messages = fmt::format("error: compiling did not end within {} seconds\n",
                                      seconds_allowed_)};
    }
    const bool killed = outcome.signal != 0 || (confine_ && outcome.exit_code > kBySignal);
    if (!killed) prove_that_nvcc_works();
    if (killed || !reports_an_error(messages)) {
      throw Interrupted("the compiler was killed, perhaps for lack of memory:\n" + messages);
    }
    return {.messages = messages};
  }
  return write_cached(entry / build.output_name, read_file(workshop.path() / build.output_name),
                      messages);
}

}  // namespace warplab
