// warplab run: compiles and runs any standalone CUDA program.
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <memory>

#include "cli/chosen_course.hpp"
#include "cli/command.hpp"
#include "course/course.hpp"
#include "reports/page.hpp"
#include "reports/wording.hpp"
#include "standalone/summary.hpp"
#include "support/text.hpp"
#include "toolchain/installation.hpp"

namespace warplab {
namespace {

constexpr int kStoppedByCtrlC = 130;

constexpr std::array<std::string_view, 3> kHeaderEndings{".h", ".hpp", ".cuh"};

struct RunRequest {
  std::vector<std::string> files;
  std::vector<std::string> arguments;
  std::vector<std::string> linked_files;
  CompileOptions options;
  std::string backend;
  std::string card;
  std::string json_file;
  std::string html_file;
};

std::string run_verdict(const ProgramRun& run, const Backend& backend, bool is_built) {
  if (!run.trace.unsupported.empty()) {
    return "this program needs a GPU. docs/emulator.md lists what the emulator runs";
  }
  if (!is_built) return "the program does not compile";
  std::string text = "ran on the " + backend.description();
  if (run.was_interrupted) {
    text += " until Ctrl-C";
  } else if (run.signal != 0) {
    text += fmt::format("; the program crashed ({})", strsignal(run.signal));
  } else if (run.exit_code != 0) {
    text += fmt::format("; the program's exit status was {}", run.exit_code);
  }
  if (backend.is_gpu()) return text + "; --backend emulator gives findings and counts";
  const std::size_t findings = run.trace.findings.size();
  return text + "; " + (findings == 0 ? "no findings" : counted(findings, "finding"));
}

std::vector<fs::path> source_files(const RunRequest& request) {
  std::vector<fs::path> files;
  for (const auto* names : {&request.files, &request.linked_files}) {
    for (const fs::path file : *names) {
      if (!fs::is_regular_file(file)) {
        throw std::runtime_error(
            "there is no file " + file.string() +
            (files.empty() ? "" : ". The program's own arguments go after --"));
      }
      const auto is_same = [&](const fs::path& other) { return fs::equivalent(file, other); };
      const bool is_header =
          std::ranges::contains(kHeaderEndings, lowercase(file.extension().string()));
      if (!is_header && std::ranges::none_of(files, is_same)) files.push_back(file);
    }
  }
  if (files.empty()) throw std::runtime_error("these are only headers. Name the file with main()");
  return files;
}

int run_standalone(const RunRequest& request) {
  const Backend backend = choose_backend(request.backend);
  const std::vector<fs::path> files = source_files(request);
  const CardModel card = request.card.empty() ? card_model_of(chosen_course_root())
                                              : load_card_model(request.card, "");
  Program program(files, backend, request.options);
  program.card_model = card.text;
  fmt::print(stderr, "{}", program.messages());

  ProgramRun run{.trace = {.unsupported = program.unsupported()}};
  if (program.is_built()) run = program.run(request.arguments);
  const std::vector<Finding> leaks = take_leaks(run.trace);
  const TextStyle style{.color = wants_color(STDERR_FILENO)};
  fmt::print(stderr, "{}{}warplab: {}.\n", trace_summary(run.trace, style), leak_note(leaks, style),
             run_verdict(run, backend, program.is_built()));
  if (!request.json_file.empty()) {
    write_file(request.json_file, run_json(run, leaks, backend, program.is_built()));
  }
  if (!request.html_file.empty()) {
    write_file(request.html_file, trace_page(run.trace, fs::canonical(files.front())));
  }
  if (run.was_interrupted) return kStoppedByCtrlC;
  if (!run.trace.unsupported.empty()) return 2;
  return program.is_built() && run.succeeded() && run.trace.findings.empty() ? 0 : 1;
}

}  // namespace

Subcommand run_command() {
  const auto request = std::make_shared<RunRequest>();
  return {"run",
          "Compile and run any CUDA program, and say what is wrong or slow in it",
          {{.name = "FILE",
            .help = "The program's .cu, .cpp and .c files. Its own arguments go after --",
            .target = &request->files,
            .required = true},
           {"-I", "A folder with headers", &request->options.include_folders},
           {"-D", "Define NAME, or NAME=VALUE", &request->options.definitions},
           {.name = "--std",
            .help = "The C++ standard, if not nvcc's own",
            .target = &request->options.standard,
            .choices = {"c++11", "c++14", "c++17", "c++20"}},
           backend_option(&request->backend),
           {"--card", "Estimate times for h200, h100, or a file from `warplab calibrate`",
            &request->card},
           {"--link", "The same as another FILE", &request->linked_files},
           {"--json", "Also write findings and counts to this file", &request->json_file},
           {"--html", "Also write a page with pictures to this file", &request->html_file}},
          [request] { return run_standalone(*request); },
          {},
          &request->arguments};
}

}  // namespace warplab
