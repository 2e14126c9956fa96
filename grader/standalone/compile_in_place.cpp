#include "standalone/compile_in_place.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <stdexcept>

#include "support/includes.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

// One line of a file of arguments for g++.
std::string quoted_argument(const std::string& argument) {
  std::string line = "\"";
  for (const char letter : argument) {
    if (letter == '"' || letter == '\\') line += '\\';
    line += letter;
  }
  return line + "\"\n";
}

}  // namespace

bool is_cuda_file(const fs::path& file) {
  constexpr std::array<std::string_view, 4> kHostEndings{".c", ".cc", ".cpp", ".cxx"};
  return !std::ranges::contains(kHostEndings, lowercase(file.extension().string()));
}

bool uses_openmp(const fs::path& file) {
  const std::string text = read_file(file);
  return text.find("<omp.h>") != std::string::npos || text.find("\"omp.h\"") != std::string::npos;
}

Build compile_in_place(const fs::path& file, const CompileOptions& options, Language language) {
  if (!fs::is_regular_file(file)) throw std::runtime_error("there is no file " + file.string());
  const fs::path source = fs::canonical(file);
  if (source.string().find_first_of("\"\n\\") != std::string::npos) {
    throw std::runtime_error(
        "nvcc cannot compile a path with a quotation mark, backslash or line "
        "break in it: " +
        source.string());
  }
  // nvcc passes its arguments through a shell, so paths stand in an #include and in a file for g++.
  // The file's own folder is searched last, so that a file named `vector` there does no harm.
  std::vector<fs::path> roots{source.parent_path()};
  std::string arguments = quoted_argument("-idirafter" + roots[0].string());
  for (const std::string& folder : options.include_folders) {
    if (!fs::is_directory(folder)) throw std::runtime_error("there is no folder " + folder);
    arguments += quoted_argument("-I" + roots.emplace_back(fs::canonical(folder)).string());
  }
  for (const std::string& definition : options.definitions)
    arguments += quoted_argument("-D" + definition);
  const std::string includer =
      fmt::format("#include \"{}\"\n// {}\n", source.string(), digest_with_includes(source, roots));
  // Relocatable objects are told apart by their files' names.
  const std::string name = fmt::format("program_{}{}", sha256(source.string()).substr(0, 8),
                                       language != Language::kHost ? ".cu"
                                       : file.extension() == ".c"  ? ".c"
                                                                   : ".cpp");
  Build build{
      {{name, includer}, {"arguments.txt", arguments}},
      {"-c", name, "-Xcompiler=@arguments.txt", "--extended-lambda", "--expt-relaxed-constexpr"},
      "program.o",
      options.standard};
  if (language == Language::kRelocatableCuda) build.arguments.emplace_back("-rdc=true");
  if (uses_openmp(source)) build.arguments.emplace_back("-Xcompiler=-fopenmp");
  return build;
}

}  // namespace warplab
