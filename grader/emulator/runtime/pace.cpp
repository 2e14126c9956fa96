#include "emulator/runtime/pace.hpp"

#include <algorithm>
#include <cmath>

namespace warplab::emulator {
namespace {

using estimate::Piece;

constexpr double kPageBytes = 2 << 20;  // from which small allocations are cut
constexpr std::size_t kLargestQueuedUpload =
    64 << 10;  // from ordinary memory; more makes the host wait

const estimate::Card& card() { return estimate::emulated_card(); }

void spend_on_queueing(ApiCall& call, Topic topic) {
  if (!call.launches_graph)
    call.runtime.timeline.spend_on_host(
        topic, call.site(),
        topic == "copies" ? card().queued_copy_seconds : card().launch_call_seconds);
}

estimate::SecondLevel::Held whole(const Allocation& allocation, Address start, std::size_t bytes) {
  return {{allocation.base, start, start + bytes}, static_cast<double>(bytes)};
}

// The rate of work that reads and writes `touched` on the card.
double rate_within(ApiCall& call, std::span<const estimate::SecondLevel::Held> touched,
                   double of_memory) {
  estimate::SecondLevel& cache = call.runtime.gpu.cache();
  const bool is_cached = touched.size() * touched[0].bytes <= card().l2_usable_bytes &&
                         (touched.size() == 1 || cache.share_held(touched[0].span) == 1);
  cache.take(card(), touched);
  return is_cached ? std::max(of_memory, estimate::kLineBytes / card().l2_line_write_seconds)
                   : of_memory;
}

// Whether taking or giving back those bytes changes the number of pages.
bool changes_pages(ApiCall& call, std::size_t bytes, bool takes) {
  if (2 * bytes > kPageBytes) return true;
  double& small = call.runtime.context.small_allocated_bytes;
  const double before = std::exchange(small, std::max(0.0, takes ? small + bytes : small - bytes));
  return std::ceil(before / kPageBytes) != std::ceil(small / kPageBytes);
}

}  // namespace

Piece pace_launch(ApiCall& call, LaunchResult& launch) {
  spend_on_queueing(call, "launches");
  KernelRun& run = launch.run;
  for (const auto& [span, bytes] : launch.time.touched) {
    Allocation* allocation = call.runtime.memory().find(span.buffer);
    if (allocation == nullptr || allocation->kind != MemoryKind::kManaged ||
        std::exchange(allocation->has_moved_to_card, true))
      continue;
    run.shares.push_back({.topic = "copies", .seconds = bytes / card().migration_bytes_per_second});
    run.estimated_seconds += run.shares.back().seconds;
  }
  return {Piece::kKernels, run.estimated_seconds, launch.time.share_of_the_card, run.shares};
}

Piece pace_copy(ApiCall& call, Queue queue, const Allocation* target, Address to,
                const Allocation* source, Address from, std::size_t bytes, bool blocks) {
  Runtime& runtime = call.runtime;
  if (is_on_device(target) && is_on_device(source)) {
    spend_on_queueing(call, "copies");
    const double moving =
        2 * bytes /
        rate_within(call, std::array{whole(*source, from, bytes), whole(*target, to, bytes)},
                    card().copy_bytes_per_second);
    return {Piece::kKernels,
            card().launch_seconds + moving,
            moving / (card().launch_seconds + moving),
            {},
            "copies"};
  }
  if (is_on_device(target)) runtime.gpu.cache().take(card(), std::array{whole(*target, to, bytes)});
  const Piece::Engine engine = is_on_device(target) ? Piece::kUploads : Piece::kDownloads;
  if ((target != nullptr && source != nullptr) ||
      (!blocks && target != nullptr && bytes <= kLargestQueuedUpload)) {
    spend_on_queueing(call, "copies");
    return {engine,
            card().queued_copy_seconds + bytes / card().pinned_bytes_per_second,
            1,
            {},
            "copies"};
  }
  // The host copies ordinary memory piece by piece itself, once the stream has come that far.
  const double seconds = (is_on_device(target) ? card().upload_seconds : card().download_seconds) +
                         bytes / card().pageable_bytes_per_second;
  runtime.timeline.wait_until(
      runtime.context.order.end_of(runtime.context.order.progress_of(queue)));
  return {engine, seconds, 1, {}, "copies", true};
}

Piece pace_fill(ApiCall& call, const Allocation& target, Window range) {
  spend_on_queueing(call, "copies");
  const double moving =
      range.size / rate_within(call, std::array{whole(target, range.base, range.size)},
                               card().write_bytes_per_second);
  return {Piece::kKernels,
          card().fill_seconds + moving,
          moving / (card().fill_seconds + moving),
          {},
          "copies"};
}

Piece pace_prefetch(ApiCall& call, Allocation& allocation) {
  spend_on_queueing(call, "copies");
  if (std::exchange(allocation.has_moved_to_card, true)) return {};
  return {Piece::kUploads, allocation.size / card().pinned_bytes_per_second, 1, {}, "copies"};
}

void pace_allocation(ApiCall& call, MemoryKind kind, std::size_t bytes) {
  call.runtime.timeline.spend_on_host(
      "allocations", call.site(),
      stays_on_host(kind)                ? card().pin_seconds + bytes / card().pin_bytes_per_second
      : changes_pages(call, bytes, true) ? card().large_allocation_seconds
                                         : card().allocation_seconds);
}

void pace_release(ApiCall& call, const Allocation& allocation) {
  call.runtime.timeline.spend_on_host(
      "allocations", call.site(),
      stays_on_host(allocation.kind)
          ? card().unpin_seconds + allocation.size / card().unpin_bytes_per_second
      : changes_pages(call, allocation.size, false) ? card().large_free_seconds
                                                    : card().free_seconds);
}

}  // namespace warplab::emulator
