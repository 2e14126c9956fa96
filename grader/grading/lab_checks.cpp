#include "grading/lab_checks.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>

#include <algorithm>

#include "support/descriptor.hpp"
#include "support/includes.hpp"
#include "support/parallel.hpp"
#include "support/process.hpp"
#include "support/text.hpp"
#include "toolchain/cache.hpp"
#include "toolchain/installation.hpp"

namespace warplab {
namespace {

// The harness comes first, so that its headers are those of the checks program.
std::vector<fs::path> include_folders(const Lab& lab) {
  return {installation().course_root / "grader", lab.course_root() / "grader", lab.folder,
          lab.folder.parent_path(), lab.checks()};
}

// `key` stands for all that the arguments name.
fs::path make_once(const fs::path& cache, const std::string& key,
                   std::vector<std::string> arguments) {
  const std::vector<std::string>& compiler = installation().checks_compiler;
  const fs::path entry = cache / "checks" / short_hash(join(compiler, "\n") + __VERSION__ + key);
  // Hidden cases can be read from what they compile to.
  if (fs::create_directories(entry)) fs::permissions(entry, fs::perms::owner_all);
  const Descriptor lock(::open(entry.c_str(), O_RDONLY | O_CLOEXEC),
                        "cannot open " + entry.string());
  ::flock(lock.get(), LOCK_EX);  // only so that the tasks of a lab do not all compile it
  if (const std::optional<Built> cached = read_cached(entry / "output")) return cached->output;

  const TemporaryFolder workshop;
  arguments.insert_range(arguments.begin(), compiler);
  arguments.insert(arguments.end(), {"-o", workshop.path() / "output"});
  const Outcome outcome = run_process({arguments, {{"LC_ALL", "C"}}});
  if (outcome.signal != 0 || outcome.errors.contains("signal terminated"))
    throw Interrupted("the compiler was killed, perhaps for lack of memory");
  if (!outcome.succeeded())
    throw std::runtime_error("the lab's checks do not compile:\n" + outcome.errors);
  return write_cached(entry / "output", read_file(workshop.path() / "output"), "").output;
}

fs::path compile(const Lab& lab, const fs::path& source, const fs::path& cache) {
  std::vector<std::string> arguments{"-c", source, "-fmax-errors=3",
                                     "-fmacro-prefix-map=" + lab.course_root().string() + "/="};
  for (const fs::path& folder : include_folders(lab))
    arguments.push_back("-iquote" + folder.string());
  return make_once(cache,
                   source.lexically_relative(lab.course_root()).string() +
                       digest_with_includes(source, include_folders(lab)),
                   arguments);
}

}  // namespace

std::vector<fs::path> check_sources(const Lab& lab) {
  std::vector<fs::path> sources;
  for (const fs::path& folder : {lab.checks(), lab.hidden_checks()}) {
    const auto known = std::ssize(sources);
    std::error_code absent;
    for (const fs::path& file : fs::recursive_directory_iterator(folder, absent)) {
      if (file.extension() == ".cpp" && !file.filename().string().starts_with('.'))
        sources.push_back(file);
    }
    std::sort(sources.begin() + known, sources.end());
  }
  return sources;
}

std::string digest_of_checks(const Lab& lab) {
  std::string digest;
  for (const fs::path& source : check_sources(lab))
    digest += digest_with_includes(source, include_folders(lab));
  return digest;
}

fs::path build_checks(const Lab& lab, const std::vector<fs::path>& sources, const fs::path& cache) {
  if (sources.empty())
    throw std::runtime_error(fmt::format("{} has no checks: there is no .cpp file in {}", lab.name,
                                         lab.checks().string()));
  std::vector<std::string> arguments(sources.size());
  for_each_in_parallel(sources.size(), usable_cores(),
                       [&](std::size_t i) { arguments[i] = compile(lab, sources[i], cache); });
  arguments.emplace_back("-shared");
  return make_once(cache, join(arguments, "\n"), arguments);
}

}  // namespace warplab
