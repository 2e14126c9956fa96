// warplab submit: packs exactly the files that grading reads.
#include <fmt/core.h>

#include <algorithm>
#include <memory>

#include "cli/student_loop.hpp"
#include "grading/sources.hpp"
#include "reports/findings_text.hpp"
#include "reports/wording.hpp"
#include "support/zip.hpp"

namespace warplab {
namespace {

struct SubmitArguments {
  std::string lab;
  std::string out;
};

int submit(const SubmitArguments& arguments) {
  const Workspace workspace = open_workspace();
  const fs::path out =
      arguments.out.empty() ? workspace.root / "submission.zip" : fs::path(arguments.out);
  if (out.extension() != ".zip") throw std::runtime_error("--out names a file that ends in .zip");
  std::vector<ZipEntry> entries;
  std::string summary;
  for (const Selection& task : workspace.course.select(arguments.lab)) {
    summary += fmt::format("  {:<14} {}\n", task.task->name, standing_text(workspace, task));
    for (const InputFile& source : task_sources(task, workspace.labs())) {
      const std::string name = "labs/" + source.name;
      const auto same = [&](const ZipEntry& entry) { return entry.name == name; };
      if (std::none_of(entries.begin(), entries.end(), same)) {
        entries.push_back({name, source.contents});
      }
    }
  }
  if (entries.empty()) throw std::runtime_error("there are no task files to pack");
  write_zip(out, entries);
  fmt::print("{}Packed {} into {}. Nothing was sent: hand that file in as your course asks.\n",
             summary, counted(entries.size(), "file"), place_text({fs::absolute(out)}));
  return 0;
}

}  // namespace

Subcommand submit_command() {
  const auto arguments = std::make_shared<SubmitArguments>();
  return {"submit",
          "Pack your work into a zip to hand in",
          {lab_argument(&arguments->lab, "all"),
           {"--out", "The zip to write; otherwise submission.zip beside labs/", &arguments->out}},
          [arguments] { return submit(*arguments); }};
}

}  // namespace warplab
