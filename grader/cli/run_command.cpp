// warplab run: compiles and runs any standalone CUDA program.
#include <fmt/core.h>
#include <unistd.h>

#include <cstring>
#include <memory>

#include "cli/command.hpp"
#include "reports/page.hpp"
#include "reports/wording.hpp"
#include "standalone/summary.hpp"

namespace warplab {
namespace {

struct RunRequest {
  std::string file;
  std::vector<std::string> arguments;
  std::vector<std::string> linked_files;
  std::string backend;
  std::string json_file;
  std::string html_file;
};

std::string run_verdict(const ProgramRun& run, const Backend& backend, bool is_built) {
  if (!run.trace.unsupported.empty()) {
    return "this program needs a GPU. docs/emulator.md lists what the emulator runs";
  }
  if (!is_built) return "the program does not compile";
  std::string text = "ran on the " + backend.description();
  if (run.signal != 0) text += fmt::format("; the program crashed ({})", strsignal(run.signal));
  if (run.exit_code != 0) text += fmt::format("; the program's exit status was {}", run.exit_code);
  if (backend.is_gpu()) return text + "; --backend emulator gives findings and counts";
  const std::size_t findings = run.trace.findings.size();
  return text + "; " + (findings == 0 ? "no findings" : counted(findings, "finding"));
}

int run_standalone(const RunRequest& request) {
  const Backend backend = choose_backend(request.backend);
  std::vector<fs::path> files{request.file};
  files.insert(files.end(), request.linked_files.begin(), request.linked_files.end());
  const Program program(files, backend);
  fmt::print(stderr, "{}", program.messages());

  ProgramRun run{.trace = {.unsupported = program.unsupported()}};
  if (program.is_built()) run = program.run(request.arguments);
  fmt::print(stderr, "{}warplab: {}.\n",
             trace_summary(run.trace, {.color = wants_color(STDERR_FILENO)}),
             run_verdict(run, backend, program.is_built()));
  if (!request.json_file.empty()) {
    write_file(request.json_file, run_json(run, backend, program.is_built()));
  }
  if (!request.html_file.empty()) {
    write_file(request.html_file, trace_page(run.trace, fs::canonical(request.file)));
  }
  if (!run.trace.unsupported.empty()) return 2;
  return program.is_built() && run.succeeded() && run.trace.findings.empty() ? 0 : 1;
}

}  // namespace

Subcommand run_command() {
  const auto request = std::make_shared<RunRequest>();
  return {"run",
          "Compile and run any CUDA program, and say what is wrong or slow in it",
          {{.name = "FILE",
            .help = "A .cu file with a main()",
            .target = &request->file,
            .required = true},
           {"ARGS", "The program's own arguments, after --", &request->arguments},
           backend_option(&request->backend),
           {"--link", "More files of the same program", &request->linked_files},
           {"--json", "Also write findings and counts to this file", &request->json_file},
           {"--html", "Also write a page with pictures to this file", &request->html_file}},
          [request] { return run_standalone(*request); }};
}

}  // namespace warplab
