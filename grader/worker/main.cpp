// The worker: it holds the CUDA runtime. On a card it runs student code too; on the emulator it
// starts a process for that.
//   warplab-worker RUNTIME_LIBRARY KERNEL_FILE...           serves a lab's checks
//   warplab-worker EMULATOR_LIBRARY -- PROGRAM ARGUMENT...  serves a standalone program
#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <bit>
#include <cstdio>
#include <functional>

#include "emulator/memory/stand_in.hpp"
#include "support/descriptor.hpp"
#include "worker/account.hpp"
#include "worker/buffers.hpp"
#include "worker/bytes.hpp"
#include "worker/code.hpp"
#include "worker/run.hpp"
#include "worker/watchdog.hpp"

namespace warplab {
namespace {

struct Answer {
  Address address = 0;
  std::string payload;
};

// When the harness has gone there is nobody to tell, and no reason to run a module's destructors.
std::string receive(std::size_t bytes) {
  std::string message(bytes, '\0');
  for (std::size_t got = 0; got < bytes;) {
    const ssize_t count =
        TEMP_FAILURE_RETRY(::read(kChannelDescriptor, &message[got], bytes - got));
    if (count <= 0) ::_exit(0);
    got += count;
  }
  return message;
}

void answer_with(const Descriptor& channel, const std::function<Answer()>& work) {
  Reply reply;
  Answer answer;
  try {
    answer = work();
  } catch (const std::exception& error) {
    const auto* cuda = dynamic_cast<const CudaError*>(&error);
    reply.status = cuda != nullptr ? cuda->status : -1;
    answer.payload = error.what();
  }
  reply.address = answer.address;
  reply.payload_bytes = answer.payload.size();
  channel.write_all(bytes_of(reply));
  channel.write_all(answer.payload);
}

SymbolInfo find_symbol(const std::string& name) {
  const auto found = account().variables.find(name);
  if (found == account().variables.end()) return {};
  void* address = nullptr;
  check(REAL(cudaGetSymbolAddress)(&address, found->second.handle));
  return {{reinterpret_cast<Address>(address), found->second.bytes}, found->second.constant};
}

std::vector<Region> live_allocations() {
  std::vector<Region> regions;
  regions.reserve(account().device_allocations.size());
  for (const auto& [address, bytes] : account().device_allocations) {
    regions.push_back({address, bytes});
  }
  return regions;
}

template <class Number, Pattern Kind>
emulator::StandIn::Contents contents_of(std::uint64_t seed) {
  return [seed](std::uint64_t first, std::span<std::uint32_t> words) {
    for (std::uint32_t& word : words) {
      if constexpr (sizeof(Number) == 8) {
        word = std::bit_cast<std::uint64_t>(pattern_value<Number>(Kind, seed, first / 2)) >>
               first % 2 * 32;
      } else {
        std::array<Number, 4 / sizeof(Number)> numbers;
        for (std::size_t i = 0; i < numbers.size(); ++i)
          numbers[i] = pattern_value<Number>(Kind, seed, first * numbers.size() + i);
        word = std::bit_cast<std::uint32_t>(numbers);
      }
      ++first;
    }
  };
}

emulator::StandIn::Contents contents_for(const Filling& filling) {
  return filling.with_type([&]<class Number>(Number) {
    using enum Pattern;
    constexpr std::array kByPattern{contents_of<Number, kUniform>, contents_of<Number, kHalves>,
                                    contents_of<Number, kSkewed>, contents_of<Number, kPoisoned>};
    return kByPattern.at(std::to_underlying(filling.pattern))(filling.seed);
  });
}

Answer serve(const Request& request, const std::string& payload, Buffers& buffers) {
  emulator::Control* emulator = emulator_control();
  switch (request.operation) {
    case Operation::kLoadModule:
      load_module(payload);
      break;
    case Operation::kAllocate:
      return {buffers.allocate(request.bytes)};
    case Operation::kAllocateHost:
      return {buffers.allocate_host(request.bytes)};
    case Operation::kReleaseAll:
      buffers.release_all();
      break;
    case Operation::kWrite:
      buffers.write(request.address, payload);
      break;
    case Operation::kRead:
      return {.payload = buffers.read(request.address, request.bytes)};
    case Operation::kName: {
      const auto name = value_from<BufferName>(payload);
      emulator->name_buffer({request.address, request.bytes}, from_name(name.name),
                            from_name(name.element_type), name.element_size);
      break;
    }
    case Operation::kMarkUnset:
      emulator->mark_unset({request.address, request.bytes});
      break;
    case Operation::kFillHost:
      fill_numbers(reinterpret_cast<void*>(request.address), request.bytes,
                   value_from<Filling>(payload));
      break;
    case Operation::kStandIn:
      emulator->stand_in(request.address, contents_for(value_from<Filling>(payload)));
      break;
    case Operation::kAskStandIn:
      return {.payload = std::string(bytes_of(emulator->ask_stand_in(request.address)))};
    case Operation::kFindSymbol:
      return {.payload = std::string(bytes_of(find_symbol(payload)))};
    case Operation::kListAllocations:
      return {.payload = std::string(bytes_of(live_allocations()))};
    case Operation::kReportLeaks:
      if (emulator != nullptr) emulator->report_leaks();
      break;
    case Operation::kRun: {
      const auto steps = values_from<Step>(std::string_view(payload).substr(sizeof(RunSettings)));
      return {.payload = std::string(bytes_of(run_steps(value_from<RunSettings>(payload), steps)))};
    }
  }
  return {};
}

}  // namespace
}  // namespace warplab

int main(int argc, char** argv) {
  using namespace warplab;
  const rlimit no_core_files{};
  ::setrlimit(RLIMIT_CORE, &no_core_files);
  // Neither is for the process that runs student code.
  for (const int descriptor : {kChannelDescriptor, kTraceDescriptor})
    ::fcntl(descriptor, F_SETFD, FD_CLOEXEC);
  if (argc > 3 && argv[2] == std::string_view("--")) {
    load_runtime(argv[1]);
    HostProcess({{argv + 3, argv + argc}}, false).run_to_the_end();
  }
  std::setvbuf(stdout, nullptr, _IOLBF, 0);  // what was printed before a crash is a clue
  const Descriptor channel(kChannelDescriptor, "no channel");
  answer_with(channel, [&] {
    if (argc < 2) throw std::runtime_error("the worker needs a runtime library");
    load_runtime(argv[1]);
    for (int i = 2; i < argc; ++i) load_kernels(argv[i]);
    if (emulator_control() != nullptr) start_host_process(std::getenv(kHostProgramVariable));
    check(REAL(cudaFree)(nullptr));  // creates the context
    return Answer();
  });
  account().channel = &channel;
  Buffers buffers;
  std::vector<pid_t> processes{::getpid()};
  if (const HostProcess* host = host_process()) processes.push_back(host->id());
  Watchdog watchdog(processes);
  for (;;) {
    const auto request = value_from<Request>(receive(sizeof(Request)));
    const std::string payload = receive(request.payload_bytes);
    watchdog.allow(request.seconds);
    answer_with(channel, [&] { return serve(request, payload, buffers); });
    watchdog.allow(0);
  }
}
