#include "grading/screening.hpp"

#include <elf.h>
#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>
#include <cstring>
#include <set>
#include <stdexcept>

#include "support/text.hpp"
#include "toolchain/installation.hpp"

namespace warplab {
namespace {

struct ImportRule {
  const char* purpose;   // completes "a task may not ..."
  const char* patterns;  // as in the shell, with | between them
  const char* shown;     // for mangled names: what the student wrote
};

// A list of what is refused, since an allow-list of all the C++ library would refuse honest work.
constexpr ImportRule kImportRules[] = {
    {"start or control other programs",
     "fork|_Fork|vfork|clone|daemon|system|popen|wordexp|exec[lv]*|fexecve|posix_spawn*|ptrace|"
     "prctl|process_vm_*|syscall|setrlimit*|prlimit*|setsid|setpgid|unshare|cudaIpc*"},
    {"open files",
     "open|open64|openat*|__open*_2|creat|creat64|fopen*|freopen*|fdopen|opendir|scandir*|mkdir*|"
     "mkstemp*|tmpfile*|memfd_create|shm_open|shmget|unlink*|remove|rename*|link|symlink|chmod|"
     "truncate*|ftruncate*"},
    {"open files", "_ZNSt1[34]basic_*fstream*|_ZNSt13basic_filebuf*|_ZNSt12__basic_file*",
     "a file stream"},
    {"open files", "_ZNSt10filesystem*", "std::filesystem"},
    {"use the network", "socket|socketpair|connect|getaddrinfo|gethostbyname*"},
    {"use file descriptors; printf and std::cout are fine",
     "read|readv|pread*|__read_chk|write|writev|pwrite*|dprintf|vdprintf|__*dprintf_chk|send|"
     "sendto|sendmsg|sendfile*|recv|recvfrom|recvmsg|splice|dup|dup[23]|close|pipe|pipe2|fcntl*|"
     "ioctl"},
    {"start host threads", "pthread_create|thrd_create|GOMP_*"},
    {"start host threads", "_ZNSt6thread15_M_start_thread*", "std::thread or std::async"},
    {"send or handle signals",
     "signal|__sysv_signal|sigaction|sigprocmask|pthread_sigmask|kill|killpg|tgkill|pthread_kill|"
     "raise|gsignal|sigqueue|alarm|setitimer|timer_create"},
    {"load or look up code while it runs",
     "dlopen|dlmopen|dlsym|dlvsym|dl_iterate_phdr|cudaLibraryLoad*|nvrtc*"},
    {"change the process's memory map", "mprotect|pkey_mprotect|mmap|mmap64|mremap|munmap"},
    {"use the driver API; the runtime API has all that it needs",
     "cu[A-Z]*|cudaGetDriverEntryPoint*|cudaGetExportTable"},
    {"call into the grader", "warplab_*"},
    {"keep data in the L2 cache between calls",
     "cudaStreamSetAttribute*|cudaGraphKernelNodeSetAttribute"},
    {"hand its work to a library; the task is to write the kernel",
     "cublas*|cusparse*|cusolver*|cufft*|cudnn*|cutensor*|npp[is]*|nccl*"},
};

constexpr const char* kFunctionsWithAnAccount[] = {
#define FREE(how, name) #name "?(_v2)",
#define COUNTED(how, name, ...) #name "?(_v2)",
#define UNCOUNTED(how, name)
#define FREE_FAMILY(pattern) pattern "?(_v2)",
#include "host/function_table.hpp"
};

constexpr const char* kUncountedFamilies[] = {
#define UNCOUNTED_FAMILY(pattern) pattern,
#include "host/function_table.hpp"
};

// Kernels that come with including CUB, or with merely owning a thrust::device_vector.
constexpr const char* kHousekeepingKernels =
    "*EmptyKernel*|*__uninitialized_fill*|*__return_constant*";

bool matches_any(std::string_view patterns, const std::string& name) {
  while (!patterns.empty()) {
    const std::string pattern(patterns.substr(0, patterns.find('|')));
    if (::fnmatch(pattern.c_str(), name.c_str(), 0) == 0) return true;
    patterns.remove_prefix(std::min(pattern.size() + 1, patterns.size()));
  }
  return false;
}

template <class Record>
Record record_at(const std::string& image, std::uint64_t offset) {
  if (offset > image.size() || image.size() - offset < sizeof(Record)) {
    throw std::runtime_error("a compiled module is cut short");
  }
  Record record;
  std::memcpy(&record, image.data() + offset, sizeof record);
  return record;
}

struct ModuleSymbols {
  std::set<std::string> imported;
  std::set<std::string> functions;  // defined, hidden ones included
};

ModuleSymbols read_symbols(const std::string& image) {
  if (!image.starts_with(ELFMAG)) throw std::runtime_error("a compiled module is no ELF file");
  const auto header = record_at<Elf64_Ehdr>(image, 0);
  const auto section = [&](std::uint64_t index) {
    return record_at<Elf64_Shdr>(image, header.e_shoff + index * sizeof(Elf64_Shdr));
  };
  ModuleSymbols symbols;
  for (unsigned index = 0; index < header.e_shnum; ++index) {
    const Elf64_Shdr table = section(index);
    if (table.sh_type != SHT_DYNSYM && table.sh_type != SHT_SYMTAB) continue;
    const std::uint64_t names = section(table.sh_link).sh_offset;
    for (std::uint64_t at = 0; at < table.sh_size; at += sizeof(Elf64_Sym)) {
      const auto symbol = record_at<Elf64_Sym>(image, table.sh_offset + at);
      const char* name = &image.at(names + symbol.st_name);
      if (symbol.st_shndx == SHN_UNDEF) {
        if (table.sh_type == SHT_DYNSYM) symbols.imported.insert(name);
      } else if (ELF64_ST_TYPE(symbol.st_info) == STT_FUNC) {
        symbols.functions.insert(name);
      }
    }
  }
  return symbols;
}

// By the runtime's own list: a student's extern "C" kernel may well be called cudaAdd.
bool is_runtime_function(const std::string& name) {
  if (!matches_any("cuda*|__cuda*", name)) return false;
  static const std::set<std::string> runtime =
      read_symbols(read_file(installation().gpu_runtime_library)).functions;
  return runtime.contains(name);
}

std::string screen_symbols(const ModuleSymbols& symbols) {
  for (const ImportRule& rule : kImportRules) {
    for (const std::string& name : symbols.imported) {
      if (!matches_any(rule.patterns, name)) continue;
      return fmt::format("The code uses {}. A task may not {}.",
                         rule.shown != nullptr ? rule.shown : name.c_str(), rule.purpose);
    }
  }
  for (const std::string& name : symbols.imported) {
    const auto is_it = [&](const char* family) {
      return ::fnmatch(family, name.c_str(), FNM_EXTMATCH) == 0;
    };
    // A toolkit can be newer than the table.
    if (std::ranges::any_of(kUncountedFamilies, is_it) ||
        (is_runtime_function(name) && std::ranges::none_of(kFunctionsWithAnAccount, is_it))) {
      return fmt::format(
          "The code uses {}. A task may not call it, because the grader cannot count its work.",
          name);
    }
  }
  for (const std::string& name : symbols.functions) {
    if (name.starts_with("warplab_") || is_runtime_function(name)) {
      return fmt::format(
          "The code defines {}. A task may not replace a part of the CUDA runtime or the grader.",
          name);
    }
  }
  return {};
}

// The first word after the next `directive`; empty when there is none.
std::string word_after(std::string_view text, std::string_view directive) {
  const std::size_t at = text.find(directive);
  if (at == std::string_view::npos) return {};
  text = trim(text.substr(at + directive.size()));
  return std::string(text.substr(0, text.find_first_of(" \t\n(")));
}

// A macro can rename a library's namespace, but not the header that holds its kernel.
bool is_library_kernel(std::string_view ptx, std::string_view kernel) {
  const std::string name = word_after(kernel, ".entry");
  if (matches_any(kHousekeepingKernels, name)) return false;
  if (matches_any("_ZN3cub*|_ZN6thrust*", name)) return true;
  const std::size_t file = ptx.find(".file\t" + word_after(kernel, ".loc\t") + " ");
  if (file == std::string_view::npos) return false;
  const std::string line(ptx.substr(file, ptx.find('\n', file) - file));
  return matches_any("*/cub/device/*|*/thrust/system/cuda/*", line);
}

std::string screen_ptx(std::string_view ptx, const Task& task) {
  if (ptx.find(".L2::evict_last") != std::string_view::npos) {
    return "The code uses L2::evict_last. A task may not keep data in the L2 cache between calls.";
  }
  const auto allows = [&](const char* library) {
    return std::count(task.allowed.begin(), task.allowed.end(), library) > 0;
  };
  if (allows("thrust")) return {};  // whose algorithms launch CUB's kernels
  for (std::size_t at = ptx.find(".entry "); at != std::string_view::npos;) {
    const std::size_t next = ptx.find(".entry ", at + 1);
    const std::string_view kernel = ptx.substr(at, next - at);
    at = next;
    if (!is_library_kernel(ptx, kernel)) continue;
    const bool thrust = word_after(kernel, ".entry").find("6thrust") != std::string::npos;
    if (!thrust && allows("cub")) continue;
    return fmt::format(
        "The code calls a ready-made device-wide algorithm of {}. The task is to write the kernel "
        "yourself.",
        thrust ? "Thrust" : "CUB or Thrust");
  }
  return {};
}

}  // namespace

std::string screen_module(const fs::path& module, const Task& task) {
  const std::string image = read_file(module);
  std::string refusal = screen_symbols(read_symbols(image));
  // Each translation unit's PTX lies in the module as one C string.
  for (std::size_t at = 0; refusal.empty();) {
    at = image.find("\n.version ", at);
    if (at == std::string::npos) break;
    const std::string_view ptx = image.c_str() + at;
    refusal = screen_ptx(ptx, task);
    at += ptx.size();
  }
  return refusal;
}

}  // namespace warplab
