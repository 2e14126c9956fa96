// The members of each trace type by name: the one list behind the stream, JSON and sums.
#pragma once

#include <concepts>
#include <type_traits>

#include "trace/trace.hpp"

namespace warplab {

// Each overload calls visit(name, pointer to member) for every member, in a fixed order.
#define WARPLAB_FIELD(name) visit(#name, &T::name)

template <std::same_as<SourceLine> T>
void for_each_field(auto&& visit) {
  WARPLAB_FIELD(file), WARPLAB_FIELD(line);
}

template <std::same_as<Finding> T>
void for_each_field(auto&& visit) {
  WARPLAB_FIELD(kind), WARPLAB_FIELD(file), WARPLAB_FIELD(line);
  WARPLAB_FIELD(message), WARPLAB_FIELD(cause), WARPLAB_FIELD(other);
}

template <std::same_as<Unsupported> T>
void for_each_field(auto&& visit) {
  WARPLAB_FIELD(feature), WARPLAB_FIELD(file), WARPLAB_FIELD(line);
}

template <std::same_as<Counts> T>
void for_each_field(auto&& visit) {
  WARPLAB_FIELD(instructions), WARPLAB_FIELD(float_instructions);
  WARPLAB_FIELD(double_instructions), WARPLAB_FIELD(slow_instructions), WARPLAB_FIELD(shuffles);
  WARPLAB_FIELD(branches), WARPLAB_FIELD(divergent_branches);
  WARPLAB_FIELD(barriers), WARPLAB_FIELD(fences);
  WARPLAB_FIELD(global_load_requests), WARPLAB_FIELD(global_load_sectors);
  WARPLAB_FIELD(global_store_requests), WARPLAB_FIELD(global_store_sectors);
  WARPLAB_FIELD(global_ideal_sectors), WARPLAB_FIELD(global_cache_lines);
  WARPLAB_FIELD(shared_load_requests), WARPLAB_FIELD(shared_load_conflicts);
  WARPLAB_FIELD(shared_store_requests), WARPLAB_FIELD(shared_store_conflicts);
  WARPLAB_FIELD(constant_requests), WARPLAB_FIELD(constant_replays), WARPLAB_FIELD(local_requests);
  WARPLAB_FIELD(constant_indexed_requests);
  WARPLAB_FIELD(global_atomic_requests), WARPLAB_FIELD(shared_atomic_requests);
  WARPLAB_FIELD(atomic_conflicts);
  WARPLAB_FIELD(dynamic_shared_requests), WARPLAB_FIELD(storing_threads);
}

template <std::same_as<WarpAccess> T>
void for_each_field(auto&& visit) {
  WARPLAB_FIELD(space), WARPLAB_FIELD(store), WARPLAB_FIELD(width);
  WARPLAB_FIELD(active_lanes), WARPLAB_FIELD(addresses);
}

template <std::same_as<LineCounts> T>
void for_each_field(auto&& visit) {
  WARPLAB_FIELD(file), WARPLAB_FIELD(line), WARPLAB_FIELD(counts), WARPLAB_FIELD(worst);
}

template <std::same_as<Reach> T>
void for_each_field(auto&& visit) {
  WARPLAB_FIELD(buffer), WARPLAB_FIELD(offset);
}

template <std::same_as<TimeShare> T>
void for_each_field(auto&& visit) {
  WARPLAB_FIELD(topic), WARPLAB_FIELD(file), WARPLAB_FIELD(line), WARPLAB_FIELD(seconds);
}

template <std::same_as<Period> T>
void for_each_field(auto&& visit) {
  WARPLAB_FIELD(name), WARPLAB_FIELD(is_transfer), WARPLAB_FIELD(stream);
  WARPLAB_FIELD(start), WARPLAB_FIELD(end);
}

template <std::same_as<Estimate> T>
void for_each_field(auto&& visit) {
  WARPLAB_FIELD(card), WARPLAB_FIELD(seconds), WARPLAB_FIELD(shares), WARPLAB_FIELD(periods);
}

template <std::same_as<KernelRun> T>
void for_each_field(auto&& visit) {
  WARPLAB_FIELD(name), WARPLAB_FIELD(grid), WARPLAB_FIELD(block), WARPLAB_FIELD(shared_bytes);
  WARPLAB_FIELD(launched_at), WARPLAB_FIELD(seconds), WARPLAB_FIELD(counts);
  WARPLAB_FIELD(hottest_atomic), WARPLAB_FIELD(lines);
  WARPLAB_FIELD(estimated_seconds), WARPLAB_FIELD(shares);
  WARPLAB_FIELD(registers), WARPLAB_FIELD(resident_warps), WARPLAB_FIELD(fills_the_card);
  WARPLAB_FIELD(moved_bytes), WARPLAB_FIELD(reach);
}

template <std::same_as<ApiCounts> T>
void for_each_field(auto&& visit) {
  WARPLAB_FIELD(allocations), WARPLAB_FIELD(allocated_bytes), WARPLAB_FIELD(launches);
  WARPLAB_FIELD(copies), WARPLAB_FIELD(bytes_to_device), WARPLAB_FIELD(bytes_to_host);
  WARPLAB_FIELD(bytes_on_device);
}

template <std::same_as<Trace> T>
void for_each_field(auto&& visit) {
  WARPLAB_FIELD(findings), WARPLAB_FIELD(unsupported), WARPLAB_FIELD(kernels), WARPLAB_FIELD(api);
  WARPLAB_FIELD(estimate);
}

#undef WARPLAB_FIELD

template <class T>
concept TraceRecord = requires { for_each_field<T>(0); };

// Adds Counts to Counts, or ApiCounts to ApiCounts.
template <TraceRecord T>
void accumulate(T& total, const T& more) {
  for_each_field<T>([&](const char*, auto member) { total.*member += more.*member; });
}

}  // namespace warplab
