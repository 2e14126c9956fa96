// What launches, copies and the runtime's other calls cost.
#pragma once

#include <cstring>

#include "stopwatch.cuh"

__global__ void nothing() {}
__global__ void touch(char* bytes) { bytes[4096 * size_t{thread_number()}] += 1; }

inline void measure_launches(const Machine& machine) {
  std::puts("\n# Launches.");
  const double next = report("launch_seconds", seconds_of_each([] { nothing<<<1, 32>>>(); }));
  report("event_seconds", card_seconds([] { nothing<<<1, 32>>>(); }) - next);
  report("block_seconds",
         seconds_of_a_trip(100'000, [](int blocks) { nothing<<<blocks, 32>>>(); }));
  // With one block on each multiprocessor, nothing hides the time between two.
  const int shared_bytes = machine.card.sharedMemPerBlockOptin;
  check(cudaFuncSetAttribute(nothing, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes));
  const auto turnover = [&](int threads) {
    return machine.hertz * seconds_of_a_trip(200, [&](int waves) {
             nothing<<<waves * machine.multiprocessors, threads, shared_bytes>>>();
           });
  };
  const double alone = report("block_latency", turnover(32));
  report("block_latency_of_a_warp", (turnover(1024) - alone) / 31);
  const double call = report("launch_call_seconds", host_seconds([] {
                                                      for (int i = 0; i < 100; ++i)
                                                        nothing<<<1, 32>>>();
                                                    }) / 100);
  report("wait_seconds", std::max(1e-7, host_seconds([] {
                                          for (int i = 0; i < 100; ++i) {
                                            nothing<<<1, 32>>>();
                                            check(cudaDeviceSynchronize());
                                          }
                                        }) / 100 -
                                            call - next));
}

inline void measure_copies() {
  constexpr size_t kLarge = 64 << 20;
  const Zeros<char> device(2 * kLarge);
  std::vector<char> pageable(kLarge, 1);
  char* locked = nullptr;
  check(cudaMallocHost(&locked, kLarge));
  const std::unique_ptr<char, cudaError_t (*)(void*)> pinned(locked, cudaFreeHost);
  const auto blocking = [&](void* to, const void* from, size_t bytes, int times) {
    return host_seconds([&] {
             for (int i = 0; i < times; ++i) check(cudaMemcpy(to, from, bytes, cudaMemcpyDefault));
             check(cudaDeviceSynchronize());
           }) /
           times;
  };
  const auto queued = [](void* to, const void* from) {
    return seconds_of_each([&] { check(cudaMemcpyAsync(to, from, 64, cudaMemcpyDefault)); });
  };
  std::puts("\n# Copies. The times of calls depend on the host too.");
  report("fill_seconds", seconds_of_each([&] { check(cudaMemsetAsync(device, 0, 4)); }));
  report("queued_copy_seconds", queued(device, locked));
  report("upload_seconds", blocking(device, pageable.data(), 64, 100));
  report("download_seconds", blocking(pageable.data(), device, 64, 100));
  // Other work has left neither the driver nor the data in the host's caches.
  const auto first_upload = [&](size_t bytes_of_other_work) {
    constexpr size_t kBytes = 512 << 10;
    return median_of([&] {
      for (size_t i = 0; i < bytes_of_other_work; i += 64) ++locked[i];
      void* fresh = nullptr;
      const double seconds = host_seconds_once([&] {
        check(cudaMalloc(&fresh, kBytes));
        check(cudaMemcpy(fresh, pageable.data(), kBytes, cudaMemcpyDefault));
        check(cudaDeviceSynchronize());
      });
      check(cudaFree(fresh));
      return seconds;
    });
  };
  const Zeros<char> keeps_the_small_pool(1);
  report("cold_host_seconds", std::max(1e-7, first_upload(kLarge) - first_upload(0)));
  report("pinned_bytes_per_second", kLarge / blocking(device, locked, kLarge, 1));
  report("pageable_bytes_per_second",
         kLarge / 16 / blocking(device, pageable.data(), kLarge / 16, 4));
}

// For each of `count` allocations, and then for each release.
struct Pair {
  double allocation = 0;
  double release = 0;
};

inline Pair seconds_of_pair(int count, size_t bytes, bool is_pinned) {
  std::vector<void*> pointers(count);
  const auto allocate = [&] {
    for (void*& pointer : pointers)
      check(is_pinned ? cudaMallocHost(&pointer, bytes) : cudaMalloc(&pointer, bytes));
  };
  const auto release = [&] {
    for (void* pointer : pointers) check(is_pinned ? cudaFreeHost(pointer) : cudaFree(pointer));
  };
  return {median_of([&] {
            const double seconds = host_seconds_once(allocate);
            release();
            return seconds / count;
          }),
          median_of([&] {
            allocate();
            return host_seconds_once(release) / count;
          })};
}

inline void measure_allocations() {
  constexpr size_t kPinned = 16 << 20;
  const Zeros<char> keeps_the_small_pool(1);
  std::puts("\n# Allocations. A large one, of over 1 MiB, has pages of its own.");
  const Pair small = seconds_of_pair(1000, 256, false);
  const Pair large = seconds_of_pair(1, 4 << 20, false);
  const Pair pinned = seconds_of_pair(1, 4096, true);
  const Pair large_pinned = seconds_of_pair(1, kPinned, true);
  report("allocation_seconds", small.allocation);
  report("free_seconds", small.release);
  report("large_allocation_seconds", large.allocation);
  report("large_free_seconds", large.release);
  report("pin_seconds", pinned.allocation);
  report("unpin_seconds", pinned.release);
  report("pin_bytes_per_second",
         kPinned / std::max(1e-6, large_pinned.allocation - pinned.allocation));
  report("unpin_bytes_per_second", kPinned / std::max(1e-6, large_pinned.release - pinned.release));

  constexpr size_t kBytes = 64 << 20;
  char* managed = nullptr;
  check(cudaMallocManaged(&managed, kBytes));
  const std::unique_ptr<char, cudaError_t (*)(void*)> owner(managed, cudaFree);
  report("migration_bytes_per_second", kBytes / median_of([&] {
                                         std::memset(managed, 0, kBytes);
                                         return host_seconds_once([&] {
                                           touch<<<kBytes / 4096 / 32, 32>>>(managed);
                                           check(cudaDeviceSynchronize());
                                         });
                                       }));
}
