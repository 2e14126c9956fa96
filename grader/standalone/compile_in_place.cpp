#include "standalone/compile_in_place.hpp"

#include <fmt/core.h>

#include <chrono>
#include <set>
#include <stdexcept>

#include "support/text.hpp"

namespace warplab {
namespace {

// Appends a digest of `file`, and of every local file that it may include, whatever #if says.
void add_digests(const fs::path& file, const fs::path& root, std::set<fs::path>& seen,
                 std::string& digests) {
  std::error_code unusable;
  if (!fs::is_regular_file(file, unusable) || !seen.insert(fs::canonical(file)).second) return;
  const std::string text = read_file(file);
  digests += fmt::format("// {}\n", sha256(text));
  for (const std::string_view line : split_lines(text)) {
    const std::size_t hash = line.find('#');
    if (hash == std::string_view::npos) continue;
    const std::string_view directive = trim(line.substr(hash + 1));
    if (!directive.starts_with("include")) continue;
    const std::size_t open = directive.find_first_of("\"<");
    if (open == std::string_view::npos) {
      // A macro names the file, so no earlier build can be trusted.
      digests +=
          fmt::format("// {}\n", std::chrono::system_clock::now().time_since_epoch().count());
      continue;
    }
    const std::string_view rest = directive.substr(open + 1);
    const fs::path name = rest.substr(0, rest.find_first_of("\">"));
    add_digests(file.parent_path() / name, root, seen, digests);
    add_digests(root / name, root, seen, digests);
  }
}

}  // namespace

bool uses_openmp(const fs::path& file) {
  const std::string text = read_file(file);
  return text.find("<omp.h>") != std::string::npos || text.find("\"omp.h\"") != std::string::npos;
}

Build compile_in_place(const fs::path& file, bool relocatable) {
  if (!fs::is_regular_file(file)) throw std::runtime_error("there is no file " + file.string());
  const fs::path source = fs::canonical(file);
  if (source.string().find_first_of("\"\n\\") != std::string::npos) {
    throw std::runtime_error(
        "nvcc cannot compile a path with a quotation mark, backslash or line "
        "break in it: " +
        source.string());
  }
  // nvcc passes its arguments through a shell, so the path stands in an #include instead.
  std::string includer = fmt::format("#include \"{}\"\n", source.string());
  std::set<fs::path> seen;
  add_digests(source, source.parent_path(), seen, includer);
  // Relocatable objects are told apart by their files' names.
  const std::string name = fmt::format("program_{}.cu", sha256(source.string()).substr(0, 8));
  Build build{{{name, includer}},
              {"-c", name, "--extended-lambda", "--expt-relaxed-constexpr"},
              "program.o"};
  if (relocatable) build.arguments.emplace_back("-rdc=true");
  if (uses_openmp(source)) build.arguments.emplace_back("-Xcompiler=-fopenmp");
  // For #include <beside.h>. Searched last, so that a file named `vector` there does no harm.
  const std::string folder = source.parent_path();
  if (folder.find_first_of("$`,'&;|<>()*?[]{}!#~ \t") == std::string::npos) {
    build.arguments.push_back("-Xcompiler=-idirafter," + folder);
  }
  return build;
}

}  // namespace warplab
