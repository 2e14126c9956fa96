#include "classroom/handout/handout.hpp"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>
#include <map>
#include <ranges>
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

// As in the shell, but * crosses folders.
constexpr Patterns kOfWarplab = {"warplab",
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
                                 "docs/estimates.md",
                                 "labs/check_cuda.cuh",
                                 "grader/*meson.build",
                                 "grader/*.cpp",
                                 "grader/*.hpp",
                                 "grader/*.map",
                                 "grader/*.in",
                                 "grader/*.ptx",
                                 "grader/*.sh",
                                 "grader/editor/*",
                                 "grader/estimate/cards/*",
                                 "grader/worker/*.cu"};
constexpr Patterns kNotOfWarplab = {"grader/tests/*", "grader/benchmarks/*", "grader/skeletons/*",
                                    "grader/checks/*/*", "grader/handout/*"};
constexpr Patterns kOfALab = {"labs/*/README.md",      "labs/*/lab.toml",     "labs/*/*.svg",
                              "labs/*/*.png",          "labs/*/given/*",      "labs/*/*_demo/*",
                              "grader/*.cpp",          "grader/*.hpp",        "grader/*.h",
                              "grader/*/baseline.ptx", "grader/*/baseline.cu"};
constexpr Patterns kLeftovers = {"*/build/*", "*~", "*.swp"};
constexpr std::string_view kOverlay = "grader/handout/";

using Files = std::map<std::string, ZipEntry>;

bool matches(Patterns patterns, const std::string& name) {
  return std::any_of(patterns.begin(), patterns.end(),
                     [&](const char* pattern) { return ::fnmatch(pattern, name.c_str(), 0) == 0; });
}

// From `root`. A link could lead to an answer.
std::vector<std::string> names_in(const fs::path& root, const fs::path& folder,
                                  bool is_deep = true) {
  std::vector<std::string> names;
  std::error_code absent;
  for (fs::recursive_directory_iterator
           entry(root / folder, fs::directory_options::skip_permission_denied, absent),
       end;
       entry != end; ++entry) {
    if (!is_deep) entry.disable_recursion_pending();
    const std::string name = entry->path().lexically_relative(root);
    if (entry->is_regular_file() && !entry->is_symlink() && !matches(kLeftovers, name))
      names.push_back(name);
  }
  return names;
}

ZipEntry entry_of(const fs::path& file) {
  return {
      .contents = read_file(file),
      .executable = (fs::status(file).permissions() & fs::perms::owner_exec) != fs::perms::none};
}

// No statement, and none in a comment either.
bool is_bare_skeleton(const std::string& text) {
  for (const std::string_view line : split_lines(text)) {
    const std::string_view comment = line.substr(std::min(line.find("//"), line.size()));
    if (comment.find(';') != comment.npos && comment.find_first_of("[=") != comment.npos)
      return false;
    if (trim(comment).ends_with(");")) return false;
  }
  return todo_if_not_started({}, text).has_value();
}

// An instructor who tried a lab in place must not hand out the answer.
std::string read_skeleton(const Lab& lab, const Task& task) {
  const fs::path file = lab.folder / task.file_name();
  for (const fs::path& copy :
       {file, lab.course_root() / "grader/skeletons" / lab.name / file.filename()}) {
    if (copy != file && !fs::exists(copy)) continue;
    std::string text = source_text(copy);
    if (is_bare_skeleton(text) || skeleton_hash(text) == task.skeleton) return text;
  }
  throw std::runtime_error(fmt::format(
      "{} has code in it or no TODO, so it may hold an answer. Restore the skeleton. If students "
      "are meant to get this very text, add skeleton = \"{}\" to the task in lab.toml.",
      file.string(), skeleton_hash(source_text(file))));
}

// A header is given when the lab's interface or a given file includes it.
void add_given_headers(const Lab& lab, Files& files) {
  std::vector<std::string> given{lab.name + "/" + lab.interface_name()};
  for (const auto& [name, file] : files) {
    if (name.starts_with("labs/" + lab.name + "/given/")) given.push_back(name.substr(5));
  }
  if (!lab.card.file.empty())
    files.emplace("labs/" + lab.card.file.filename().string(), ZipEntry{.contents = lab.card.text});
  for (const std::string& first : given) {
    for (const InputFile& file : with_included_files(lab.skeletons(), first)) {
      files["labs/" + file.name] = {.contents = file.contents};
    }
  }
}

void refuse_answers_and_gaps(const Course& course, const std::set<const Lab*>& labs,
                             const Files& files) {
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
      const std::vector<InputFile> sources = task_sources({lab, &task}, lab->skeletons());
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

// Its README tells of the points that the lab came with.
void note_changed_points(const Lab& lab, Files& files) {
  const auto readme = files.find("labs/" + lab.name + "/README.md");
  if (readme == files.end() || std::ranges::none_of(lab.tasks, &Task::is_scaled)) return;
  std::string note =
      "\nIn this course the points are scaled, so the numbers on this page show only their "
      "proportions.";
  for (const Task& task : lab.tasks)
    note += fmt::format(" `{}` is worth {}.", task.name, task.max_points());
  std::string& text = readme->second.contents;
  const std::size_t heading = text.find("\n## Points");
  text.insert(std::min(text.size(), text.find('\n', heading == text.npos ? 0 : heading + 1)),
              "\n" + note);
}

// The grader's own kernels, by their names in the handout.
using Kernels = std::vector<std::pair<std::string, fs::path>>;

void add_file(const fs::path& root, const std::string& name, Files& files, Kernels& kernels) {
  if (name.starts_with("grader/") && name.ends_with(".cu")) {
    kernels.emplace_back(name, root);
  } else {
    files[name] = entry_of(root / name);
  }
}

void add_lab(const Lab& lab, Files& files, Kernels& kernels) {
  const fs::path root = lab.course_root();
  for (const Task& task : lab.tasks) {
    const std::string name = lab.name + "/" + task.file_name();
    files["grader/skeletons/" + name] =
        files["labs/" + name] = {.contents = read_skeleton(lab, task)};
  }
  std::vector<std::string> names = names_in(root, "labs/" + lab.name);
  names.append_range(names_in(root, "grader/checks/" + lab.name));
  names.append_range(names_in(root, "grader/checks", false));
  for (const std::string& name : names) {
    if (!matches(kOfALab, name)) continue;
    if (matches({"grader/checks/*/*[Hh]idden*"}, name)) {
      throw std::runtime_error(fmt::format(
          "{} would be handed out. Hidden cases belong in solutions/{}/hidden/", name, lab.name));
    }
    add_file(root, name, files, kernels);
  }
  add_given_headers(lab, files);
  note_changed_points(lab, files);
}

}  // namespace

std::vector<ZipEntry> handout_files(const Course& course, const std::vector<Selection>& selections,
                                    const fs::path& warplab) {
  Files files;
  Kernels kernels;
  for (const char* folder : {"", "docs", "labs", "grader"}) {
    for (const std::string& name :
         names_in(warplab, folder, folder == std::string_view("grader"))) {
      if (matches(kOfWarplab, name) && !matches(kNotOfWarplab, name))
        add_file(warplab, name, files, kernels);
    }
  }
  for (const fs::path& root : {warplab, course.root}) {
    for (const std::string& name : names_in(root, kOverlay))
      files[name.substr(kOverlay.size())] = entry_of(root / name);
  }
  std::set<const Lab*> labs;
  for (const Selection& selection : selections) labs.insert(selection.lab);
  for (const Lab* lab : labs) add_lab(*lab, files, kernels);
  std::vector<Selection> tasks = course.select("");
  std::erase_if(tasks, [&](const Selection& task) { return !labs.contains(task.lab); });
  files["labs/course.toml"] = {.contents = course_file_text(tasks)};
  refuse_answers_and_gaps(course, labs, files);

  std::vector<std::string> compiled(kernels.size());
  for_each_in_parallel(kernels.size(), usable_cores(), [&](std::size_t i) {
    compiled[i] = bare_ptx(kernels[i].second, kernels[i].first);
  });
  for (std::size_t i = 0; i < kernels.size(); ++i)
    files[fs::path(kernels[i].first).replace_extension(".ptx")] = {.contents = compiled[i]};

  std::vector<ZipEntry> named;
  named.reserve(files.size());
  for (auto& [name, file] : files)
    named.push_back({name, std::move(file.contents), file.executable});
  return named;
}

std::vector<ZipEntry> hidden_case_files(const std::vector<Selection>& selections) {
  std::vector<ZipEntry> files;
  for (const Lab* lab :
       selections | std::views::transform(&Selection::lab) | std::ranges::to<std::set>()) {
    for (const std::string& name : names_in(lab->course_root(), lab->hidden_checks()))
      files.push_back({name, read_file(lab->course_root() / name)});
  }
  return files;
}

}  // namespace warplab
