#include "classroom/handout/handout.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <map>
#include <set>

#include "support/parallel.hpp"
#include "support/text.hpp"
#include "toolchain/compiler.hpp"
#include "toolchain/installation.hpp"

namespace warplab {
namespace {

using Patterns = std::initializer_list<const char*>;

// As in the shell, but * crosses folders. A path must match the first list and not the second.
constexpr Patterns kHandedOut = {
    "warplab",          "meson.build",      "meson_options.txt",   "environment.yml",
    "LICENSE",          ".clangd",          ".clang-format",       ".gitignore",
    "docs/students.md", "docs/emulator.md", "labs/*.cuh",          "labs/*meson.build",
    "labs/*/README.md", "labs/*/lab.toml",  "labs/*/*.svg",        "labs/*/*.png",
    "labs/*/given/*",   "labs/*/*_demo/*",  "grader/*meson.build", "grader/*.cpp",
    "grader/*.hpp",     "grader/*.map",     "grader/*.in",         "grader/*.ptx",
    "grader/*.sh",      "grader/editor/*",  "grader/handout/*"};
constexpr Patterns kKeptBack = {
    "grader/tests/*", "grader/benchmarks/*", "grader/skeletons/*", "*/build/*", "*~", "*.swp"};
constexpr Patterns kGraderKernels = {"grader/checks/*.cu", "grader/worker/*.cu"};
constexpr std::string_view kOverlay = "grader/handout/";

bool matches(Patterns patterns, const std::string& name) {
  return std::any_of(patterns.begin(), patterns.end(),
                     [&](const char* pattern) { return ::fnmatch(pattern, name.c_str(), 0) == 0; });
}

std::vector<std::string> course_file_names(const Course& course, const std::set<const Lab*>& labs) {
  std::vector<std::string> names;
  const auto add = [&](auto entries) {
    for (const auto& entry : entries) {
      if (entry.is_regular_file() && !entry.is_symlink()) {
        names.push_back(entry.path().lexically_relative(course.root));
      }
    }
  };
  add(fs::directory_iterator(course.root));
  std::error_code absent;
  for (const char* folder : {"docs", "labs", "grader"}) {
    add(fs::recursive_directory_iterator(course.root / folder,
                                         fs::directory_options::skip_permission_denied, absent));
  }
  for (const Lab& lab : course.labs) {
    if (labs.contains(&lab)) continue;
    std::erase_if(names, [&](const std::string& name) {
      return name.find("/" + lab.name + "/") != std::string::npos;
    });
  }
  return names;
}

// An instructor who tried a lab in place must not hand out the answer.
std::string read_skeleton(const Course& course, const Lab& lab, const Task& task) {
  const fs::path file = lab.folder / task.file_name();
  std::string text = read_file(file);
  std::string cause = text.find("TODO") == std::string::npos ? "has no TODO left" : "";
  const Outcome changes = run_process(
      {{"/bin/sh", "-c", "git diff --quiet HEAD -- \"$0\"", task.file_name()}, {}, lab.folder});
  if (fs::exists(course.root / ".git") && changes.exit_code == 1) cause = "has uncommitted changes";
  if (cause.empty()) return text;
  throw std::runtime_error(file.string() + " " + cause +
                           ", so it may hold an answer. Restore the skeleton (warplab reset " +
                           task.name + "), or commit it if it is a new one.");
}

// Old enough for every supported toolkit and card.
std::string bare_ptx(const fs::path& root, const std::string& kernel_file) {
  const TemporaryFolder workshop;
  write_scratch_file(workshop.path() / "kernels.cu", read_file(root / kernel_file));
  fs::create_directory_symlink(root / "grader", workshop.path() / "grader");
  fs::create_directory_symlink((root / kernel_file).parent_path(), workshop.path() / "beside");
  const auto nvcc = [&](std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), installation().nvcc);
    arguments.insert(arguments.end(), installation().nvcc_flags.begin(),
                     installation().nvcc_flags.end());
    arguments.emplace_back("-arch=sm_75");
    const Outcome outcome = run_process({arguments, {}, workshop.path()});
    if (!outcome.succeeded()) throw std::runtime_error(kernel_file + ":\n" + outcome.errors);
  };
  const auto is_telling = [](std::string_view line) {
    return line.empty() || line.starts_with(".loc\t") || line.starts_with(".file");
  };
  nvcc({"-ptx", "-Igrader", "-Ibeside", "kernels.cu"});
  const std::string compiled = read_file(workshop.path() / "kernels.ptx");
  std::string bare;
  for (std::string_view line : split_lines(compiled)) {
    line = trim(line.substr(0, line.find("//")));
    if (line.starts_with(".section")) break;  // names for the debugger
    if (is_telling(line)) continue;
    bare.append(line.starts_with(".version") ? ".version 8.0" : line).append("\n");
  }
  write_scratch_file(workshop.path() / "kernels.ptx", bare);
  nvcc({"-cubin", "kernels.ptx"});  // proves that nothing in it is newer than that version
  return bare;
}

}  // namespace

std::vector<ZipEntry> handout_files(const Course& course,
                                    const std::vector<Selection>& selections) {
  std::set<const Lab*> labs;
  for (const Selection& selection : selections) labs.insert(selection.lab);
  std::map<std::string, ZipEntry> files;
  for (const Lab* lab : labs) {
    for (const Task& task : lab->tasks) {
      const std::string name = lab->name + "/" + task.file_name();
      files["grader/skeletons/" + name] =
          files["labs/" + name] = {.contents = read_skeleton(course, *lab, task)};
    }
  }
  std::vector<std::string> kernels;
  for (const std::string& name : course_file_names(course, labs)) {
    if (matches(kKeptBack, name)) continue;
    if (matches(kGraderKernels, name)) kernels.push_back(name);
    if (!matches(kHandedOut, name)) continue;
    const fs::perms permissions = fs::status(course.root / name).permissions();
    const ZipEntry file{.contents = read_file(course.root / name),
                        .executable = (permissions & fs::perms::owner_exec) != fs::perms::none};
    if (name.starts_with(kOverlay)) {
      files[name.substr(kOverlay.size())] = file;
    } else {
      files.emplace(name, file);
    }
  }
  std::vector<std::string> compiled(kernels.size());
  for_each_in_parallel(kernels.size(), usable_cores(),
                       [&](std::size_t i) { compiled[i] = bare_ptx(course.root, kernels[i]); });
  for (std::size_t i = 0; i < kernels.size(); ++i) {
    files[fs::path(kernels[i]).replace_extension(".ptx")] = {.contents = compiled[i]};
  }

  std::vector<ZipEntry> named;
  named.reserve(files.size());
  for (auto& [name, file] : files)
    named.push_back({name, std::move(file.contents), file.executable});
  return named;
}

void write_handout(const std::vector<ZipEntry>& files, const fs::path& folder) {
  fs::create_directories(folder);
  for (const auto& entry : fs::directory_iterator(folder)) {
    if (entry.path().filename() == ".git") continue;
    throw std::runtime_error(folder.string() +
                             " is not empty, and may hold someone's work. Name a new folder.");
  }
  for (const ZipEntry& file : files) {
    write_scratch_file(folder / file.name, file.contents);
    if (!file.executable) continue;
    fs::permissions(folder / file.name,
                    fs::perms::owner_exec | fs::perms::group_exec | fs::perms::others_exec,
                    fs::perm_options::add);
  }
}

}  // namespace warplab
