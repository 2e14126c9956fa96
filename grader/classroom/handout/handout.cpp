#include "classroom/handout/handout.hpp"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>
#include <map>
#include <set>

#include "classroom/intake/inventory.hpp"
#include "grading/definitions.hpp"
#include "grading/skeleton.hpp"
#include "grading/sources.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"
#include "toolchain/compiler.hpp"
#include "toolchain/installation.hpp"

namespace warplab {
namespace {

using Patterns = std::initializer_list<const char*>;

// As in the shell, but * crosses folders. A path must match the first list and not the second.
constexpr Patterns kHandedOut = {"warplab",
                                 "meson.build",
                                 "meson_options.txt",
                                 "environment.yml",
                                 "environment-cuda.yml",
                                 "LICENSE",
                                 ".clangd",
                                 ".clang-format",
                                 ".gitignore",
                                 "docs/students.md",
                                 "docs/emulator.md",
                                 "labs/course.toml",
                                 "labs/*meson.build",
                                 "labs/*/README.md",
                                 "labs/*/lab.toml",
                                 "labs/*/*.svg",
                                 "labs/*/*.png",
                                 "labs/*/given/*",
                                 "labs/*/*_demo/*",
                                 "grader/*meson.build",
                                 "grader/*.cpp",
                                 "grader/*.hpp",
                                 "grader/*.map",
                                 "grader/*.in",
                                 "grader/*.ptx",
                                 "grader/*.sh",
                                 "grader/editor/*",
                                 "grader/handout/*",
                                 "grader/estimate/cards/*",
                                 "docs/estimates.md"};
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
  const auto add = [&](const auto& entries) {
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

// No statement, and none in a comment either.
bool is_bare_skeleton(const std::string& text) {
  for (const std::string_view line : split_lines(text)) {
    const std::string_view comment = line.substr(std::min(line.find("//"), line.size()));
    if (comment.find(';') != comment.npos && comment.find_first_of("[=") != comment.npos)
      return false;
    if (trim(comment).ends_with(");")) return false;
  }
  return todo_if_not_started(text).has_value();
}

// An instructor who tried a lab in place must not hand out the answer.
std::string read_skeleton(const Course& course, const Lab& lab, const Task& task) {
  const fs::path file = lab.folder / task.file_name();
  const auto hash_of = [](std::string text) {
    std::erase(text, '\r');
    return short_hash(text);
  };
  for (const fs::path& copy :
       {file, course.root / "grader/skeletons" / lab.name / file.filename()}) {
    if (copy != file && !fs::exists(copy)) continue;
    std::string text = source_text(copy);
    if (is_bare_skeleton(text) || hash_of(text) == task.skeleton) return text;
  }
  throw std::runtime_error(fmt::format(
      "{} has code in it or no TODO, so it may hold an answer. Restore the skeleton. If students "
      "are meant to get this very text, add skeleton = \"{}\" to the task in lab.toml.",
      file.string(), hash_of(source_text(file))));
}

// A header is given when the lab's interface or a given file includes it.
void add_given_headers(const Course& course, const Lab& lab,
                       std::map<std::string, ZipEntry>& files) {
  std::vector<std::string> given{lab.name + "/" + lab.interface_name()};
  for (const auto& [name, file] : files) {
    if (name.starts_with("labs/" + lab.name + "/given/")) given.push_back(name.substr(5));
  }
  if (!lab.card.file.empty())
    files.emplace("labs/" + lab.card.file.filename().string(), ZipEntry{.contents = lab.card.text});
  for (const std::string& first : given) {
    for (const InputFile& file : with_included_files(course.root / "labs", first)) {
      files.emplace("labs/" + file.name, ZipEntry{.contents = file.contents});
    }
  }
}

void refuse_answers_and_gaps(const Course& course, const std::set<const Lab*>& labs,
                             const std::map<std::string, ZipEntry>& files) {
  const TaskFunctions functions(course);
  for (const auto& [name, file] : files) {
    if (!name.starts_with("labs/") || !is_source(name) ||
        files.contains("grader/skeletons/" + name.substr(5))) {
      continue;
    }
    const std::set<const Task*> answered = functions.answered_by(file.contents);
    if (answered.empty()) continue;
    throw std::runtime_error(fmt::format("{} defines a function of {}, so it may hold an answer",
                                         name, (*answered.begin())->file_name()));
  }
  for (const Lab* lab : labs) {
    for (const Task& task : lab->tasks) {
      const std::vector<InputFile> sources = task_sources({lab, &task}, course.root / "labs");
      for (const InputFile& source : sources) {
        if (files.contains("labs/" + source.name) ||
            files.at("labs/" + sources[0].name).contents != sources[0].contents) {
          continue;
        }
        throw std::runtime_error(fmt::format(
            "labs/{} includes {}, which may hold an answer. If students are meant to get it, move "
            "it into the lab's given/ folder.",
            sources[0].name, source.name));
      }
    }
  }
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
    if (line.starts_with(".version")) line = ".version 8.0";
    if (line.starts_with(".target")) line = ".target sm_52";
    bare.append(line).append("\n");
  }
  write_scratch_file(workshop.path() / "kernels.ptx", bare);
  nvcc({"-cubin", "kernels.ptx"});  // proves that nothing in it is newer than those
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
  for (const Lab* lab : labs) add_given_headers(course, *lab, files);
  refuse_answers_and_gaps(course, labs, files);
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
