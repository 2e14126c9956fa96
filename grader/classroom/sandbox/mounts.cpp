#include "classroom/sandbox/mounts.hpp"

#include <glob.h>
#include <link.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <sstream>

#include "toolchain/installation.hpp"

namespace warplab {
namespace {

enum class Mount : std::uint8_t { kReadable, kWritable, kEmpty };

bool lies_in(const fs::path& path, const fs::path& folder) {
  return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first ==
         folder.end();
}

std::vector<fs::path> paths_matching(const char* pattern) {
  glob_t found{};
  ::glob(pattern, GLOB_BRACE, nullptr, &found);
  std::vector<fs::path> paths(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  ::globfree(&found);
  return paths;
}

// Not the whole prefix, which may be a place like ~/.local.
void add_prefix_of(const fs::path& program, std::vector<fs::path>& folders) {
  folders.push_back(program.parent_path());
  for (const auto& entry : fs::directory_iterator(program.parent_path().parent_path())) {
    const std::string name = entry.path().filename();
    if (name.starts_with("lib") || name.ends_with("-linux-gnu") || name == "include" ||
        name == "nvvm" || name == "targets") {
      folders.push_back(entry.path());
    }
  }
}

void add_library_folders(std::vector<fs::path>& folders) {
  ::dl_iterate_phdr(
      [](dl_phdr_info* library, std::size_t, void* list) {
        static_cast<std::vector<fs::path>*>(list)->push_back(
            fs::path(library->dlpi_name).parent_path());
        return 0;
      },
      &folders);
  const char* search_path = std::getenv("LD_LIBRARY_PATH");
  std::istringstream entries(search_path != nullptr ? search_path : "");
  for (std::string entry; std::getline(entries, entry, ':');) folders.emplace_back(entry);
}

// A path is shown under the name that programs will use, and where its links lead.
std::map<fs::path, Mount> plan_mounts(const Access& access, const std::vector<fs::path>& hidden) {
  std::map<fs::path, Mount> mounts;
  const auto show = [&](const fs::path& path, Mount how) {
    std::error_code absent;
    const fs::path real = fs::canonical(path, absent);
    if (absent || real == "/") return;
    for (const fs::path& name :
         {(fs::absolute(path) / "").lexically_normal().parent_path(), real}) {
      mounts[name] = how;
      for (const fs::path& secret : hidden) {
        if (!lies_in(secret, real)) continue;
        mounts[secret == real ? name : name / secret.lexically_relative(real)] = Mount::kEmpty;
      }
    }
  };
  for (const fs::path& path : access.readable) show(path, Mount::kReadable);
  for (const fs::path& path : access.writable) show(path, Mount::kWritable);
  return mounts;
}

}  // namespace

std::vector<fs::path> tool_folders() {
  std::vector<fs::path> folders =
      paths_matching("/{usr,bin,sbin,lib,lib64,etc/{ld.so.*,alternatives,nvcc.profile}}");
  const Installation& tools = installation();
  for (const fs::path& program : {tools.nvcc, tools.host_compiler}) {
    add_prefix_of(program, folders);
    add_prefix_of(fs::canonical(program), folders);
  }
  folders.insert(folders.end(), {tools.cuda_include_folder, tools.cuda_library_folder});
  add_library_folders(folders);
  std::erase_if(folders, [](const fs::path& folder) { return !folder.is_absolute(); });
  std::sort(folders.begin(), folders.end());
  folders.erase(std::unique(folders.begin(), folders.end()), folders.end());
  return folders;
}

std::vector<fs::path> private_folders() {
  std::vector<fs::path> folders =
      paths_matching("/usr{,/local}/{src,{lib,lib64,libexec,share,lib/*-linux-gnu}/warplab}");
  const Installation& tools = installation();
  folders.insert(folders.end(), {tools.course_root, tools.programs, default_cache_folder()});
  if (const char* home = std::getenv("HOME")) folders.emplace_back(home);
  return folders;
}

std::vector<std::string> mount_arguments(const Access& access,
                                         const std::vector<fs::path>& hidden) {
  std::vector<std::string> arguments{"--proc",  "/proc",    "--dev",   "/dev",
                                     "--tmpfs", "/dev/shm", "--tmpfs", "/tmp"};
  std::vector<fs::path> sealed{"/", "/dev"};
  std::vector<std::pair<fs::path, Mount>> enclosing;
  for (const auto& [path, how] : plan_mounts(access, hidden)) {  // a folder, then what is in it
    while (!enclosing.empty() && !lies_in(path, enclosing.back().first)) enclosing.pop_back();
    const Mount around = enclosing.empty() ? Mount::kEmpty : enclosing.back().second;
    if (how == around) continue;
    enclosing.emplace_back(path, how);
    if (how != Mount::kEmpty) {
      arguments.insert(arguments.end(),
                       {how == Mount::kWritable ? "--bind" : "--ro-bind", path, path});
    } else if (fs::is_directory(path)) {
      arguments.insert(arguments.end(), {"--tmpfs", path});
      sealed.push_back(path);
    } else if (fs::exists(path)) {
      arguments.insert(arguments.end(), {"--ro-bind", "/dev/null", path});
    }
  }
  if (access.gpu) {
    arguments.insert(arguments.end(), {"--ro-bind-try", "/sys", "/sys"});
    for (const fs::path& device : paths_matching("/dev/{nvidia*,dxg}")) {  // dxg is WSL's
      arguments.insert(arguments.end(), {"--dev-bind", device, device});
    }
  }
  for (const fs::path& folder : sealed) arguments.insert(arguments.end(), {"--remount-ro", folder});
  return arguments;
}

}  // namespace warplab
