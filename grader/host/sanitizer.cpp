#include "host/sanitizer.hpp"

#include <fcntl.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <optional>
#include <set>

#include "host/client.hpp"

// Null in a program without the sanitizer.
// NOLINTBEGIN(readability-identifier-naming): its names.
extern "C" {
#pragma GCC visibility push(default)
[[gnu::weak]] void __asan_poison_memory_region(std::uintptr_t, std::size_t);
[[gnu::weak]] void __asan_unpoison_memory_region(std::uintptr_t, std::size_t);
[[gnu::weak]] std::uintptr_t __asan_region_is_poisoned(std::uintptr_t, std::size_t);
[[gnu::weak]] const char* __asan_locate_address(std::uintptr_t, char*, std::size_t, std::uint64_t*,
                                                std::uint64_t*);
[[gnu::weak]] void __asan_set_error_report_callback(void (*)(const char*));
[[gnu::weak]] const char* __asan_get_report_description();
[[gnu::weak]] std::uintptr_t __asan_get_report_address();
[[gnu::weak]] int __asan_get_report_access_type();
[[gnu::weak]] std::size_t __asan_get_report_access_size();
[[gnu::weak]] void __sanitizer_set_report_fd(std::intptr_t);
#pragma GCC visibility pop
}
// NOLINTEND(readability-identifier-naming)

namespace warplab::host {
namespace {

constexpr std::uint64_t kGranule = 8;  // poison ends at a multiple of this

std::uint64_t granule_end(std::uint64_t address) {
  return (address + kGranule - 1) / kGranule * kGranule;
}

bool is_sanitized() { return __asan_poison_memory_region != nullptr; }

// Ranges that do not overlap, as their ends by their beginnings.
class RangeSet {
 public:
  void add(Range range) {
    std::uint64_t end = range.begin + range.size;
    while (const std::optional<Range> other = take({range.begin, end - range.begin})) {
      range.begin = std::min(range.begin, other->begin);
      end = std::max(end, other->begin + other->size);
    }
    ends_[range.begin] = end;
  }
  // Removes and gives one that overlaps `range`.
  std::optional<Range> take(Range range) {
    const auto found = last_before(range.begin + range.size);
    if (found == ends_.end() || found->second <= range.begin) return {};
    const Range taken{found->first, found->second - found->first};
    ends_.erase(found);
    return taken;
  }
  bool has_poisoned(Range range) {
    const auto found = last_before(range.begin + range.size);
    return found != ends_.end() && granule_end(found->second) > range.begin;
  }

 private:
  std::map<std::uint64_t, std::uint64_t>::iterator last_before(std::uint64_t end) {
    const auto after = ends_.lower_bound(end);
    return after == ends_.begin() ? ends_.end() : std::prev(after);
  }

  std::map<std::uint64_t, std::uint64_t> ends_;
};

struct Watch {
  RangeSet being_read;
  RangeSet being_written;
  std::set<const void*> reported_reads;  // by instruction

  bool is_busy(Range range) {
    return being_read.has_poisoned(range) || being_written.has_poisoned(range);
  }
};

Watch& watch() {
  static Watch& only = *new Watch;
  return only;
}

void unpoison(Range range) {
  __asan_unpoison_memory_region(range.begin, granule_end(range.begin + range.size) - range.begin);
}

HostBuffer locate(std::uint64_t address) {
  HostBuffer buffer{HostBuffer::kUnknown};
  const std::string_view kind = __asan_locate_address(
      address, buffer.name.data(), buffer.name.size(), &buffer.range.begin, &buffer.range.size);
  if (buffer.range.begin == 0) return buffer;
  if (kind == "stack") buffer.kind = HostBuffer::kStack;
  if (kind == "global") buffer.kind = HostBuffer::kGlobal;
  if (kind == "heap") {
    const bool is_freed =
        buffer.range.size > 0 && __asan_region_is_poisoned(buffer.range.begin, 1) != 0;
    buffer.kind = is_freed ? HostBuffer::kFreed : HostBuffer::kHeap;
  }
  return buffer;
}

void on_poisoned_access(const Touch& touch, const void* instruction) {
  if (Turn::is_taken()) return;
  Watch& known = watch();
  const Turn turn;
  std::optional<Range> busy = known.being_written.take(touch.range);
  if (!busy && touch.writes != 0) busy = known.being_read.take(touch.range);
  if (busy) {
    unpoison(*busy);
    return tell(FromProgram::kTouch, touch);
  }
  if (known.is_busy(touch.range)) return;
  if (touch.writes == 0 && instruction != nullptr &&
      !known.reported_reads.insert(instruction).second)
    return;
  tell(FromProgram::kOverrun, touch, locate(touch.range.begin));
  if (touch.writes == 0) return;
  // Going on would corrupt the program's memory.
  std::fflush(stdout);
  std::abort();
}

// For what the sanitizer finds by itself, in memcpy, free and the like.
void on_sanitizer_report(const char* /*text*/) {
  const std::string_view what = __asan_get_report_description();
  const std::uint64_t address = __asan_get_report_address();
  if (what == "double-free") on_poisoned_access({{address, 1}, 1}, nullptr);
  if (what == "bad-free") std::abort();
  if (__asan_get_report_access_size() == 0) return;
  on_poisoned_access({{address, 1}, static_cast<std::uint64_t>(__asan_get_report_access_type())},
                     nullptr);
}

// Not async-signal-safe in general, but the fault is this thread's own, at a plain memory access.
void on_fault(int signal, siginfo_t* info, void*) {
  if (!Turn::is_taken()) {
    tell(FromProgram::kFault, reinterpret_cast<std::uint64_t>(info->si_addr));
    std::fflush(stdout);
  }
  std::raise(signal);
}

}  // namespace

void watch_host_code() {
  struct sigaction action{};
  action.sa_sigaction = on_fault;
  action.sa_flags = SA_SIGINFO | SA_RESETHAND;
  ::sigaction(SIGSEGV, &action, nullptr);
  if (!is_sanitized()) return;
  __sanitizer_set_report_fd(::open("/dev/null", O_WRONLY | O_CLOEXEC));
  __asan_set_error_report_callback(on_sanitizer_report);
}

HostBuffer buffer_overrun_by(Range range) {
  constexpr std::uint64_t kStep = 1 << 20;  // a size of garbage must not take long
  for (std::uint64_t done = 0; is_sanitized() && done < range.size; done += kStep) {
    const std::uint64_t bad =
        __asan_region_is_poisoned(range.begin + done, std::min(kStep, range.size - done));
    if (bad != 0 && !watch().is_busy({bad, 1})) return locate(range.begin);
  }
  return {};
}

void forbid(Range range) {
  if (is_sanitized()) __asan_poison_memory_region(range.begin, range.size);
}

void mark_busy(const Touch& by_device) {
  if (!is_sanitized()) return;
  const Range range = by_device.range;
  (by_device.writes != 0 ? watch().being_written : watch().being_read).add(range);
  forbid({range.begin, granule_end(range.begin + range.size) - range.begin});
}

void forget_busy() {
  for (RangeSet* ranges : {&watch().being_read, &watch().being_written}) {
    while (const std::optional<Range> range = ranges->take({0, UINT64_MAX})) unpoison(*range);
  }
}

}  // namespace warplab::host

// This library comes before the sanitizer's own, so compiled code calls these. They are much
// quicker than its reports, which matters when a program only reads what the device reads too.
// NOLINTBEGIN(readability-identifier-naming)
#pragma GCC visibility push(default)
#define WARPLAB_ON_ACCESS(name, writes, size, ...)                                             \
  extern "C" void __asan_report_##name##_noabort(std::uint64_t address __VA_OPT__(, )          \
                                                     __VA_ARGS__) {                            \
    warplab::host::on_poisoned_access({{address, size}, writes}, __builtin_return_address(0)); \
  }
#define WARPLAB_ON_ACCESSES(size) \
  WARPLAB_ON_ACCESS(load##size, 0, size) WARPLAB_ON_ACCESS(store##size, 1, size)
WARPLAB_ON_ACCESSES(1)
WARPLAB_ON_ACCESSES(2)
WARPLAB_ON_ACCESSES(4)
WARPLAB_ON_ACCESSES(8)
WARPLAB_ON_ACCESSES(16)
WARPLAB_ON_ACCESS(load_n, 0, size, std::size_t size)
WARPLAB_ON_ACCESS(store_n, 1, size, std::size_t size)

// Only bad accesses are wanted. Fresh memory stays as malloc leaves it, and little is held back.
extern "C" const char* __asan_default_options() {
  return "verify_asan_link_order=0:halt_on_error=0:suppress_equal_pcs=0:abort_on_error=1:symbolize="
         "0:"
         "print_legend=0:print_summary=0:handle_segv=0:handle_sigbus=0:handle_sigfpe=0:detect_"
         "leaks=0:detect_odr_violation=0:"
         "detect_stack_use_after_return=0:alloc_dealloc_mismatch=0:new_delete_type_mismatch=0:"
         "allocator_may_return_null=1:max_malloc_fill_size=0:malloc_context_size=0:quarantine_size_"
         "mb=16";
}
#pragma GCC visibility pop
// NOLINTEND(readability-identifier-naming)
