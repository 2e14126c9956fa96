// The caches and the memory: how long a load takes, and how many they get through.
#pragma once

#include "stopwatch.cuh"

constexpr unsigned kLineWords = 32;
constexpr unsigned kLargeWords = 1 << 27;  // far more than L2 holds

// Each load needs the one before it. The buffer holds zeros, and `mask` + 1 words of it are used.
__global__ void chase(int trips, unsigned* zeros, unsigned mask, unsigned start, bool skips_l1) {
  unsigned place = start + (blockIdx.x * blockDim.x + threadIdx.x);
  const unsigned stride = gridDim.x * blockDim.x;
  if (skips_l1) {
#pragma unroll 8
    for (int trip = 0; trip < trips; ++trip) place += __ldcg(zeros + (place & mask)) + stride;
  } else {
#pragma unroll 8
    for (int trip = 0; trip < trips; ++trip) place += __ldca(zeros + (place & mask)) + stride;
  }
  if (place == ~0U) *zeros = place;
}

// The slowest of four loads that lie far apart.
__global__ void chase_four(int trips, unsigned* zeros, unsigned start) {
  unsigned place = start + thread_number();
#pragma unroll 1
  for (int trip = 0; trip < trips; ++trip) {
    unsigned seen = 0;
    for (unsigned i = 0; i < 4; ++i)
      seen |= __ldcg(zeros + place % (kLargeWords / 4) + i * (kLargeWords / 4));
    place += seen + gridDim.x * blockDim.x;
  }
  if (place == ~0U) *zeros = place;
}

template <class T>
__global__ void copy_in_a_loop(int trips, T* to, const T* from) {
  const unsigned threads = gridDim.x * blockDim.x;
#pragma unroll 1
  for (unsigned i = thread_number(); i < trips * threads; i += threads) to[i] = from[i];
}

// Each thread does `access(word, number)` with `trips` numbers of its own.
template <class Access>
__global__ void repeat(int trips, unsigned* zeros, Access access) {
  unsigned seen = 0;
#pragma unroll 8
  for (int trip = 0; trip < trips; ++trip)
    seen |= access(zeros, trip * gridDim.x * blockDim.x + thread_number());
  if (seen != 0) *zeros = 0;
}

__global__ void read_all(uint4* zeros) {
  const uint4 bits = zeros[thread_number()];
  if ((bits.x | bits.y | bits.z | bits.w) != 0) *zeros = {};
}
__global__ void write_all(uint4* to) { to[thread_number()] = {}; }
__global__ void copy_all(uint4* to, const uint4* from) {
  to[thread_number()] = from[thread_number()];
}

template <class T>
struct Adding {
  unsigned mask;
  bool is_scattered;

  __device__ unsigned operator()(unsigned* zeros, unsigned i) const {
    atomicAdd(reinterpret_cast<T*>(zeros) + ((is_scattered ? scrambled(i) : i) & mask), T(i >> 31));
    return 0;
  }
};

class MemoryMeasurements {
 public:
  explicit MemoryMeasurements(const Machine& machine) : machine_(machine) {
    while (cached_words_ * 2 * sizeof(unsigned) <= machine.card.l2CacheSize / 4U)
      cached_words_ *= 2;
  }

  void measure_latencies() {
    constexpr double kAddressLatency = 3 * kSumLatency;
    report("l1_latency", latency(1024, false) - kAddressLatency);
    report("l2_latency", latency(1 << 15, true) - kAddressLatency);
    unsigned start = 0;
    idle_trip_ = seconds_of_a_trip(500, [&](int trips) {
      chase<<<machine_.multiprocessors, 32>>>(trips, zeros_, kLargeWords - 1, start += 1 << 23,
                                              true);
    });
    report("memory_latency", machine_.hertz * idle_trip_ - kAddressLatency);
    const double of_four = seconds_of_a_trip(500, [&](int trips) {
      chase_four<<<machine_.multiprocessors, 32>>>(trips, zeros_, start += 1 << 23);
    });
    // The longest of four exponential delays is this many times their mean longer than one.
    constexpr double kExcessOfFour = 1.0 / 2 + 1.0 / 3 + 1.0 / 4;
    report(
        "memory_latency_spread",
        std::max(1.0, (machine_.hertz * (of_four - idle_trip_) - kAddressLatency) / kExcessOfFour));
  }

  void measure_caches() const {
    const unsigned mask = cached_words_ - 1;
    std::puts("\n# The caches. A line has four sectors of 32 bytes.");
    report("l1_line_cycles",
           machine_.hertz * machine_.multiprocessors *
               for_each_thread([] __device__(unsigned* zeros, unsigned i) {
                 return __ldca(zeros + ((i + (i >> 18)) * (kLineWords + 1) & 8191));
               }));
    const auto read_lines = [=] __device__(unsigned* zeros, unsigned i) {
      const uint4 bits = __ldcg(reinterpret_cast<uint4*>(zeros + (4 * i & mask)));
      return bits.x | bits.y | bits.z | bits.w;
    };
    const auto read_sectors = [=] __device__(unsigned* zeros, unsigned i) {
      return __ldcg(zeros + (scrambled(i) & mask));
    };
    const auto write_lines = [=] __device__(unsigned* zeros, unsigned i) {
      *reinterpret_cast<uint4*>(zeros + (4 * i & mask)) = {};
      return 0U;
    };
    const auto write_sectors = [=] __device__(unsigned* zeros, unsigned i) {
      return zeros[scrambled(i) & mask] = 0;
    };
    report("link_read_cycles", 2 * machine_.hertz * for_each_thread(read_lines, 1));
    report("link_write_cycles", 2 * machine_.hertz * for_each_thread(write_lines, 1));
    report("l2_line_read_seconds", 8 * for_each_thread(read_lines));
    report("l2_sector_read_seconds", for_each_thread(read_sectors));
    report("l2_line_write_seconds", 8 * for_each_thread(write_lines));
    report("l2_partial_line_write_seconds",
           8 * for_each_thread([=] __device__(unsigned* zeros, unsigned i) {
             return zeros[4 * i & mask] = 0;
           }));
    report("l2_sector_write_seconds", for_each_thread(write_sectors));
    report("l2_usable_bytes", usable_cache_bytes());
  }

  void measure_memory() const {
    constexpr unsigned kBlocks = kLargeWords / 4 / 256;
    constexpr double kBytes = 4.0 * kLargeWords;
    uint4* all = zeros_.as<uint4>();
    std::puts("\n# Memory.");
    const double rate =
        report("read_bytes_per_second",
               kBytes / seconds_of_each([&] { read_all<<<kBlocks, 256>>>(all); }, 4));
    report("write_bytes_per_second",
           kBytes / seconds_of_each([&] { write_all<<<kBlocks, 256>>>(all); }, 4));
    report("copy_bytes_per_second",
           kBytes / seconds_of_each(
                        [&] { copy_all<<<kBlocks / 2, 256>>>(all, all + kLargeWords / 8); }, 4));
    report("scattered_read_seconds", for_each_thread([] __device__(unsigned* zeros, unsigned i) {
             return __ldca(zeros + scrambled(i) % kLargeWords);
           }));
    report("scattered_write_seconds", for_each_thread([] __device__(unsigned* zeros, unsigned i) {
             return zeros[scrambled(i) % kLargeWords] = 0;
           }));
    measure_queueing(rate);
  }

  void measure_atomics() const {
    const unsigned mask = cached_words_ - 1;
    std::puts("\n# Atomics in global memory.");
    const auto adding = [&](int trips, auto how) {
      return for_each_thread(how, machine_.multiprocessors, trips);
    };
    report("atomic_integer_seconds", adding(1, Adding<unsigned>{0, false}));
    report("atomic_float_seconds", adding(1, Adding<float>{0, false}));
    report("atomic_sector_seconds", 8 * adding(4, Adding<unsigned>{31, false}));
    report("atomic_scattered_seconds", adding(32, Adding<unsigned>{mask, true}));
  }

 private:
  // At a load x, a read waits queueing * x / (1 - x) longer, and turning * x more beside writes.
  void measure_queueing(double read_rate) const {
    constexpr double kHighestLoad = 0.92;  // as in estimate/memory_system.cpp
    constexpr double kHalfBytes = 2.0 * kLargeWords;
    unsigned* other_half = zeros_ + kLargeWords / 2;
    const auto copy_trip = [&](auto* to, unsigned blocks) {
      return seconds_of_a_trip(kHalfBytes / 2 / (256.0 * blocks * sizeof *to), [&](int trips) {
        copy_in_a_loop<<<blocks, 256>>>(trips, to,
                                        static_cast<decltype(to)>(static_cast<void*>(other_half)));
      });
    };
    const unsigned most_blocks =
        machine_.multiprocessors * (machine_.card.maxThreadsPerMultiProcessor / 256);
    const double copy_rate =
        report("looped_copy_bytes_per_second", 2.0 * 256 * sizeof(uint4) * (most_blocks / 2) /
                                                   copy_trip(zeros_.as<uint4>(), most_blocks / 2));

    const unsigned blocks =
        std::min<double>(most_blocks, 0.8 * read_rate * idle_trip_ / (256 * sizeof(unsigned)));
    const double read_trip = seconds_of_a_trip(
        200, [&](int trips) { chase<<<blocks, 256>>>(trips, zeros_, kLargeWords - 1, 0, true); });
    const double load = kHighestLoad * blocks * 256 * sizeof(unsigned) / read_trip / read_rate;
    const double queueing =
        report("queueing_latency",
               std::max(1.0, machine_.hertz * (read_trip - idle_trip_) * (1 - load) / load));

    const double mixed_trip = copy_trip(zeros_.as<unsigned>(), blocks / 2);
    const double mixed_load =
        kHighestLoad * (blocks / 2) * 512 * sizeof(unsigned) / mixed_trip / copy_rate;
    report("turning_latency",
           std::max(1.0, machine_.hertz * (mixed_trip - idle_trip_) / mixed_load -
                             queueing / (1 - mixed_load)));
  }

  double latency(unsigned words, bool skips_l1) const {
    return machine_.hertz * seconds_of_a_trip(2048, [&](int trips) {
             chase<<<1, 32>>>(trips, zeros_, words - 1, 0, skips_l1);
           });
  }

  // The card's seconds for one access of one thread.
  template <class Access>
  double for_each_thread(Access access, int multiprocessors = 0, int trips = 128) const {
    const int blocks = multiprocessors != 0 ? multiprocessors : 2 * machine_.multiprocessors;
    return seconds_of_a_trip(trips,
                             [&](int times) { repeat<<<blocks, 1024>>>(times, zeros_, access); }) /
           (blocks * 1024.0);
  }

  // The size up to which reading a buffer again is clearly faster than reading memory.
  double usable_cache_bytes() const {
    const auto seconds_for_a_block = [&](unsigned blocks) {
      return seconds_of_each([&] { read_all<<<blocks, 512>>>(zeros_.as<uint4>()); }, 16) / blocks;
    };
    const unsigned step = machine_.card.l2CacheSize / 16 / (512 * sizeof(uint4));
    const double middle = (seconds_for_a_block(8 * step) + seconds_for_a_block(24 * step)) / 2;
    unsigned blocks = 8 * step;
    while (blocks < 16 * step && seconds_for_a_block(blocks + step / 2) < middle)
      blocks += step / 2;
    return 512.0 * sizeof(uint4) * blocks;
  }

  const Machine& machine_;
  const Zeros<unsigned> zeros_{kLargeWords};
  unsigned cached_words_ = 1024;
  double idle_trip_ = 0;  // seconds for a load from memory, with its address
};
