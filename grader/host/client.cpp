#include "host/client.hpp"

#include <fcntl.h>
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>
#include <unwind.h>

#include <csignal>
#include <cstdio>
#include <future>
#include <thread>

#include "host/module_call.hpp"
#include "host/sanitizer.hpp"

namespace warplab::host {
namespace {

constexpr std::size_t kMostFrames = 48;
constexpr std::chrono::seconds kLongestHostFunction(30);

// Never destroyed, because the destructors of a program's globals still free device memory.
struct Client {
  std::recursive_mutex mutex;
  Connection connection{kSocketDescriptor};
  std::shared_future<void> host_function;
};

Client& client() {
  static Client& only = *new Client;
  return only;
}

bool is_forked = false;
thread_local int turns_taken = 0;
thread_local bool is_in_host_function = false;
thread_local bool is_in_graph_node = false;

thread_local double last_return = 0;

double seconds_of_this_thread() {
  timespec used{};
  ::clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
  return static_cast<double>(used.tv_sec) + 1e-9 * static_cast<double>(used.tv_nsec);
}

std::span<std::byte> bytes_in(Range range) {
  return {reinterpret_cast<std::byte*>(range.begin), range.size};
}

[[noreturn]] void give_up(const Connection& connection) {
  if (connection.failure() == EFAULT) {  // a copy was given a bad pointer
    std::signal(SIGSEGV, SIG_DFL);
    std::raise(SIGSEGV);
  }
  ::_exit(2);
}

void map_shared(Range range, std::uint64_t offset) {
  if (::mmap(bytes_in(range).data(), range.size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED,
             kMemoryDescriptor, static_cast<off_t>(offset)) == MAP_FAILED) {
    std::perror("warplab: cannot map managed or pinned memory");
    ::_exit(2);
  }
}

void print(const std::string& text, std::FILE* stream) {
  std::fwrite(text.data(), 1, text.size(), stream);
  std::fflush(stream);
}

// Obeys until something comes that is for the caller.
ToProgram obey(Connection& from) {
  for (;;) {
    const auto order = from.get<ToProgram>();
    switch (order) {
      case ToProgram::kNothing:
        give_up(from);
      case ToProgram::kRead:
        from.put_bytes(bytes_in(from.get<Range>()));
        break;
      case ToProgram::kWrite:
        from.get_bytes(bytes_in(from.get<Range>()));
        break;
      case ToProgram::kCheck:
        from.put(buffer_overrun_by(from.get<Range>()));
        break;
      case ToProgram::kPrint:
        print(from.get<std::string>(), stdout);
        print(from.get<std::string>(), stderr);
        break;
      case ToProgram::kMap: {
        const auto range = from.get<Range>();
        map_shared(range, from.get<std::uint64_t>());
        break;
      }
      case ToProgram::kUnmap: {
        const std::span<std::byte> bytes = bytes_in(from.get<Range>());
        ::munmap(bytes.data(), bytes.size());
        break;
      }
      case ToProgram::kForbid:
        forbid(from.get<Range>());
        break;
      case ToProgram::kBusy:
        mark_busy(from.get<Touch>());
        break;
      case ToProgram::kNotBusy:
        forget_busy();
        break;
      case ToProgram::kHostFunction: {
        const auto function = from.get<cudaHostFn_t>();
        void* data = from.get<void*>();
        is_in_graph_node = true;
        function(data);
        is_in_graph_node = false;
        from.put(FromProgram::kDone);
        break;
      }
      case ToProgram::kExit:
        std::fflush(nullptr);
        ::_exit(from.get<int>());
      default:
        return order;
    }
  }
}

[[gnu::constructor]] void start_client() {
  for (const int descriptor : {kSocketDescriptor, kMemoryDescriptor}) {
    if (::fcntl(descriptor, F_SETFD, FD_CLOEXEC) == 0) continue;
    std::fputs("This program was built for Warplab's emulator: start it with `warplab run`.\n",
               stderr);
    ::_exit(2);
  }
  ::pthread_atfork(nullptr, nullptr, [] {
    is_forked = true;
    ::close(kSocketDescriptor);
  });
  watch_host_code();
}

}  // namespace

thread_local cudaError_t last_error = cudaSuccess;
thread_local double seconds_worked = 0;

Stack capture_stack() {
  Stack stack;
  // Unwinding would count as the program's own time.
  if (!client().connection.spins) return stack;
  seconds_worked = last_return != 0 ? seconds_of_this_thread() - last_return : 0;
  stack.reserve(kMostFrames);
  _Unwind_Backtrace(
      [](_Unwind_Context* frame, void* context) {
        Stack& frames = *static_cast<Stack*>(context);
        // A return address lies after its call; the address of a fault is exact.
        int exact = 0;
        const std::uintptr_t address = _Unwind_GetIPInfo(frame, &exact);
        frames.push_back(address - (exact != 0 ? 0 : 1));
        return frames.size() < kMostFrames ? _URC_NO_REASON : _URC_END_OF_STACK;
      },
      &stack);
  return stack;
}

Turn::Turn() : connection(client().connection) {
  client().mutex.lock();
  ++turns_taken;
}

Turn::~Turn() {
  --turns_taken;
  client().mutex.unlock();
}

bool Turn::is_taken() { return turns_taken > 0; }

bool Turn::is_possible() { return !is_forked && !is_in_graph_node; }

void Turn::await_return() {
  if (obey(connection) != ToProgram::kReturn) give_up(connection);
  if (connection.spins) last_return = seconds_of_this_thread();
}

void start_host_function(std::function<void()> function) {
  std::packaged_task<void()> task([function = std::move(function)] {
    is_in_host_function = true;
    function();
  });
  const Turn turn;
  client().host_function = task.get_future();
  std::thread(std::move(task)).detach();
}

void await_host_function(bool however_long) {
  std::shared_future<void> running;
  if (const Turn turn; !is_in_host_function) running = client().host_function;
  if (!running.valid()) return;
  if (however_long) running.wait();
  if (running.wait_for(kLongestHostFunction) != std::future_status::ready)
    tell(FromProgram::kStuck);
}

}  // namespace warplab::host

void warplab_serve_modules() {
  using namespace warplab::host;
  Connection& connection = client().connection;
  std::setvbuf(stdout, nullptr, _IOLBF, 0);  // what was printed before a crash is a clue
  connection.put(FromProgram::kDone);
  for (;;) {
    ToProgram order{};
    if (const Turn turn; true) order = obey(connection);
    if (order == ToProgram::kReturn) {
      connection.put(FromProgram::kDone);
    } else if (order == ToProgram::kLoad) {
      const std::string error = load_module(connection.get<std::string>());
      connection.put(FromProgram::kDone, error);
    } else {
      connection.spins = connection.get<bool>();
      const CallOutcome outcome = call_module(connection.get<ModuleCall>());
      await_host_function(true);
      std::fflush(stdout);
      connection.put(FromProgram::kDone, outcome);
      last_error = cudaSuccess;
    }
  }
}
