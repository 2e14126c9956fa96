// warplab-guard: runs a command and ends it when it takes too much of the machine.
//
//   warplab-guard MEGABYTES THREADS DISK_MEGABYTES STATUS USER [FOLDER...] -- COMMAND...
//
// STATUS is its exit status when it does so. support/guard_status.hpp lists the others.
//
// It watches rather than sets limits: RLIMIT_AS counts the address space that CUDA merely reserves,
// RLIMIT_NPROC does not bind root, and few users may make control groups. Under bubblewrap it is
// process 1, which the command cannot signal, and USER is 0. Otherwise it stays root, and gives
// the command and the folders to USER.
#include <fcntl.h>
#include <grp.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstddef>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

#include "support/guard_status.hpp"

namespace {

using namespace warplab;

namespace fs = std::filesystem;

constexpr int kFirstUnsharedDescriptor = 5;
constexpr timespec kBetweenLooks{.tv_nsec = 20'000'000};

struct Use {
  long memory = 0;  // resident bytes
  long threads = 0;
  long disk = 0;
};

void require(bool succeeded, const char* what) {
  if (succeeded) return;
  std::fprintf(stderr, "warplab-guard: %s: %s\n", what, std::strerror(errno));
  ::_exit(kCouldNotStart);
}

// Nothing may leave the process group, which is how it is counted and killed, or reach a network.
void filter_system_calls() {
#ifdef __aarch64__
  constexpr unsigned kArchitecture = AUDIT_ARCH_AARCH64;
#else
  constexpr unsigned kArchitecture = AUDIT_ARCH_X86_64;
#endif
  constexpr unsigned kX32Calls = 0x40000000;
  const sock_filter refuse = BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM);
  std::vector<sock_filter> program{
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, arch)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, kArchitecture, 1, 0),
      refuse,
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JGE | BPF_K, kX32Calls, 0, 1),
      refuse,
  };
  for (const unsigned call : {SYS_setsid, SYS_setpgid, SYS_ptrace, SYS_unshare, SYS_mount,
                              SYS_keyctl, SYS_add_key, SYS_bpf}) {
    program.insert(program.end(), {BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 1), refuse});
  }
  // The NVIDIA driver needs a local socket.
  program.insert(program.end(), {BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_socket, 0, 3),
                                 BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, args)),
                                 BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, AF_UNIX, 1, 0), refuse,
                                 BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)});
  const sock_fprog filter{static_cast<unsigned short>(program.size()), program.data()};
  require(::prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
              ::prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0,
          "cannot filter system calls");
}

[[noreturn]] void become_command(char** command, uid_t user) {
  if (user != 0) {
    require(::setgroups(0, nullptr) == 0 && ::setgid(user) == 0 && ::setuid(user) == 0,
            "cannot change user");
  }
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  const rlimit none{};
  ::setrlimit(RLIMIT_CORE, &none);
  filter_system_calls();
  ::execvp(command[0], command);
  require(false, command[0]);
  std::abort();
}

void close_other_descriptors() {
  std::vector<int> open;
  for (const auto& entry : fs::directory_iterator("/proc/self/fd")) {
    open.push_back(std::stoi(entry.path().filename()));
  }
  for (const int descriptor : open) {
    if (descriptor >= kFirstUnsharedDescriptor) ::close(descriptor);
  }
}

// Empty once the process has gone.
std::string process_file(const fs::path& path) {
  std::string text;
  std::getline(std::ifstream(path), text, '\0');
  return text;
}

long status_field(const std::string& status, const std::string& name) {
  const std::size_t at = status.find("\n" + name + ":");
  return at == std::string::npos ? 0 : std::atol(status.c_str() + at + name.size() + 2);
}

void add_process(const fs::path& folder, Use& use) {
  if (::getpgid(std::stoi(folder.filename())) != ::getpid()) return;
  const std::string status = process_file(folder / "status");
  use.threads += std::max(1L, status_field(status, "Threads"));
  // Pages of programs and libraries can be dropped, and cost the machine nothing.
  use.memory += (status_field(status, "VmRSS") - status_field(status, "RssFile")) * 1024;
}

long bytes_in(const fs::path& folder) {
  constexpr long kBlock = 512;
  constexpr long kPerFile = 4096;  // so that empty files are not free
  long bytes = 0;
  std::error_code vanished;
  for (fs::recursive_directory_iterator entry(folder, vanished), end; entry != end;
       entry.increment(vanished)) {
    struct stat status{};
    if (::lstat(entry->path().c_str(), &status) == 0) bytes += status.st_blocks * kBlock + kPerFile;
  }
  return bytes;
}

Use measure(const std::vector<fs::path>& folders) {
  Use use;
  for (const auto& entry : fs::directory_iterator("/proc")) {
    if (std::isdigit(entry.path().filename().c_str()[0]) != 0) add_process(entry.path(), use);
  }
  for (const fs::path& folder : folders) use.disk += bytes_in(folder);
  if (::getpid() == 1) {
    for (const char* own : {"/tmp", "/dev/shm"}) {
      struct statvfs space{};
      if (::statvfs(own, &space) == 0)
        use.disk += (space.f_blocks - space.f_bfree) * space.f_frsize;
    }
  }
  return use;
}

std::string excess(const Use& use, const Use& limit) {
  if (use.threads > limit.threads) return std::to_string(limit.threads) + " processes and threads";
  if (use.memory > limit.memory) return std::to_string(limit.memory >> 20) + " MB of memory";
  if (use.disk > limit.disk) return std::to_string(limit.disk >> 20) + " MB of disk";
  return {};
}

int supervise(pid_t command, const sigset_t& child_ended, const std::vector<fs::path>& folders,
              const Use& limit, int status_at_limit) {
  while (true) {
    ::sigtimedwait(&child_ended, nullptr, &kBetweenLooks);
    int status = 0;
    for (pid_t ended = 0; (ended = ::waitpid(-1, &status, WNOHANG)) > 0;) {
      if (ended != command) continue;
      return WIFSIGNALED(status) ? kBySignal + WTERMSIG(status)
                                 : std::min(WEXITSTATUS(status), kHighestOwnStatus);
    }
    if (const std::string what = excess(measure(folders), limit); !what.empty()) {
      // The command may have filled the pipe, and must not be left running while this waits.
      ::fcntl(STDERR_FILENO, F_SETFL, O_NONBLOCK);
      std::fprintf(stderr, "\nerror: stopped for using more than %s\n", what.c_str());
      return status_at_limit;
    }
  }
}

// The end of process 1 ends its namespace. Any other guard steps out of its group to kill it.
void end_the_rest() {
  if (::getpid() == 1) return;
  ::setpgid(0, ::getpgid(::getppid()));
  ::kill(-::getpid(), SIGKILL);
}

}  // namespace

int main(int argc, char** argv) {
  constexpr int kFirstFolder = 6;
  std::vector<fs::path> folders;
  int next = kFirstFolder;
  for (; next < argc && std::strcmp(argv[next], "--") != 0; ++next)
    folders.emplace_back(argv[next]);
  errno = EINVAL;
  require(next + 1 < argc, "no command");
  const Use limit{std::stol(argv[1]) << 20, std::stol(argv[2]), std::stol(argv[3]) << 20};
  const uid_t user = std::stoi(argv[5]);

  // When the machine runs out of memory, this goes before the grader does.
  std::ofstream("/proc/self/oom_score_adj") << 1000;
  close_other_descriptors();
  ::prctl(PR_SET_DUMPABLE, 0);
  require(::getpgrp() == ::getpid() || ::setpgid(0, 0) == 0, "cannot start a process group");
  for (const fs::path& folder : folders) {
    if (user != 0) require(::chown(folder.c_str(), user, user) == 0, folder.c_str());
  }

  sigset_t child_ended;
  ::sigemptyset(&child_ended);
  ::sigaddset(&child_ended, SIGCHLD);
  ::sigprocmask(SIG_BLOCK, &child_ended, nullptr);
  const pid_t command = ::fork();
  require(command >= 0, "cannot fork");
  if (command == 0) {
    ::sigprocmask(SIG_UNBLOCK, &child_ended, nullptr);
    become_command(argv + next + 1, user);
  }
  const int status = supervise(command, child_ended, folders, limit, std::stoi(argv[4]));
  end_the_rest();
  return status;
}
