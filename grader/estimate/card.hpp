// The one description of a card, for its limits, for advice and for estimates. `warplab calibrate`
// measures it, and the keys of its file are these names.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace warplab::estimate {

// A name that ends in `cycles` is how long one use keeps a multiprocessor's unit busy. One that
// ends in `latency` is how many cycles a warp waits. `seconds` are those of the whole card, or the
// host.
// clang-format off
#define WARPLAB_CARD_SIZES(X) \
  X(architecture) X(multiprocessors) X(resident_threads) X(resident_blocks) X(shared_bytes) \
  X(l2_bytes) X(memory_bus_bits)
#define WARPLAB_CARD_MEASURES(X) \
  X(memory_hertz) X(hertz) \
  X(float_cycles) X(integer_cycles) X(multiply_cycles) X(double_cycles) X(special_cycles) \
  X(tensor_cycles) X(shuffle_cycles) X(constant_cycles) X(shared_cycles) X(shared_retry_cycles) \
  X(double_latency) X(special_latency) X(shuffle_latency) X(constant_latency) X(shared_latency) \
  X(barrier_latency) X(barrier_latency_of_a_warp) X(fence_latency) \
  X(l1_latency) X(l2_latency) X(memory_latency) X(memory_latency_spread) \
  X(l1_line_cycles) X(link_read_cycles) X(link_write_cycles) \
  X(l2_line_read_seconds) X(l2_sector_read_seconds) X(l2_line_write_seconds) \
  X(l2_partial_line_write_seconds) X(l2_sector_write_seconds) X(l2_usable_bytes) \
  X(read_bytes_per_second) X(write_bytes_per_second) X(copy_bytes_per_second) \
  X(looped_copy_bytes_per_second) X(scattered_read_seconds) X(scattered_write_seconds) \
  X(queueing_latency) X(turning_latency) \
  X(atomic_integer_seconds) X(atomic_float_seconds) X(atomic_sector_seconds) \
  X(atomic_scattered_seconds) \
  X(launch_seconds) X(event_seconds) X(block_seconds) X(block_latency) X(block_latency_of_a_warp) \
  X(launch_call_seconds) X(wait_seconds) X(fill_seconds) X(queued_copy_seconds) \
  X(upload_seconds) X(download_seconds) X(cold_host_seconds) \
  X(pinned_bytes_per_second) X(pageable_bytes_per_second) \
  X(migration_bytes_per_second) X(allocation_seconds) X(free_seconds) \
  X(large_allocation_seconds) X(large_free_seconds) X(pin_seconds) X(unpin_seconds) \
  X(pin_bytes_per_second) X(unpin_bytes_per_second)
// clang-format on

// These are the same on every card that Warplab supports.
inline constexpr int kWarpThreads = 32;
inline constexpr int kSchedulers = 4;              // of a multiprocessor
inline constexpr int kRegisters = 65536;           // likewise
inline constexpr int kReservedSharedBytes = 1024;  // for each block
inline constexpr int kSectorBytes = 32;
inline constexpr int kLineBytes = 128;

struct BlockNeeds {
  std::uint64_t threads = 0;
  std::uint64_t shared_bytes = 0;
  int registers = 0;  // of a thread
};

struct Card {
  std::string name;
#define WARPLAB_SIZE(key) int key = 0;
#define WARPLAB_MEASURE(key) double key = 0;
  WARPLAB_CARD_SIZES(WARPLAB_SIZE)
  WARPLAB_CARD_MEASURES(WARPLAB_MEASURE)
#undef WARPLAB_SIZE
#undef WARPLAB_MEASURE

  // On one multiprocessor.
  int blocks_that_fit(const BlockNeeds& needs) const;
  int most_shared_bytes_of_a_block() const { return shared_bytes - kReservedSharedBytes; }
};

// How many a multiprocessor has registers for.
int warps_with_registers(int registers);

// Throws "file:line: what is wrong".
Card parse_card(std::string_view text, std::string_view file);

// The text of "h200" or "h100"; empty for any other name.
std::string_view shipped_card(std::string_view name);

// Holds the text of a card's file, for the emulator.
inline constexpr const char* kCardVariable = "WARPLAB_CARD_MODEL";
// That one, or else the H200.
const Card& emulated_card();

}  // namespace warplab::estimate
