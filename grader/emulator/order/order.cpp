#include "emulator/order/order.hpp"

#include <algorithm>

namespace warplab::emulator {
namespace {

constexpr std::size_t kMostUnawaited = 256;  // in each queue

std::uint64_t number_in(const Progress& point, std::uint64_t queue) {
  const auto found = point.find(queue);
  return found != point.end() ? found->second : 0;
}

void advance(Progress& progress, const Progress& to) {
  for (const auto& [queue, number] : to) progress[queue] = std::max(progress[queue], number);
}

// 0 when they share no byte.
Address first_shared_byte(const Use& one, const Use& other) {
  if (one.ranges.back().end() <= other.ranges.front().base ||
      other.ranges.back().end() <= one.ranges.front().base)
    return 0;
  const bool one_is_shorter = one.ranges.size() < other.ranges.size();
  const std::vector<Window>& many = one_is_shorter ? other.ranges : one.ranges;
  for (const Window range : one_is_shorter ? one.ranges : other.ranges) {
    const auto next =
        std::ranges::partition_point(many, [&](Window each) { return each.end() <= range.base; });
    if (next != many.end() && next->base < range.end()) return std::max(range.base, next->base);
  }
  return 0;
}

// Storing what is there already matters only if the order could be the other way round.
bool would_race(const Use& earlier, const Use& later) {
  if ((earlier.is_strong() && later.is_strong()) || later.kind == Use::kRewrite) return false;
  return earlier.changes_memory() || later.changes_memory();
}

std::optional<Conflict> first_pair(const Operation& earlier, std::span<const Use> later,
                                   auto counts) {
  for (const Use& later_use : later) {
    for (const Use& earlier_use : earlier.uses) {
      const Address address =
          counts(earlier_use, later_use) ? first_shared_byte(earlier_use, later_use) : 0;
      if (address != 0) return Conflict{&earlier, &earlier_use, &later_use, address};
    }
  }
  return {};
}

bool are_joined_by_a_flag(const Operation& earlier, const Operation& later) {
  return earlier.has_fence &&
         first_pair(earlier, later.uses, [](const Use& first, const Use& second) {
           return first.is_strong() && first.changes_memory() && second.is_strong();
         });
}

}  // namespace

Progress Order::progress_of(Queue queue) {
  Progress& progress = progress_[queue.id];
  if (queue.is_blocking) advance(progress, queue.id == 0 ? of_blocking_queues_ : progress_[0]);
  std::erase_if(progress, [&](const auto& entry) {
    return entry.second <= number_in(awaited_, entry.first);
  });
  return progress;
}

double Order::end_of(const Progress& point) const {
  double end = 0;
  for (const auto& [queue, number] : point) end = std::max(end, ends_[number]);
  return end;
}

void Order::wait_in(Queue queue, const Progress& point) {
  advance(progress_[queue.id], point);
  if (queue.is_blocking) advance(of_blocking_queues_, point);
}

std::vector<Conflict> Order::conflicts_of(Queue queue, const Operation& operation) {
  const Progress before = progress_of(queue);
  std::vector<Conflict> conflicts;
  for (const auto& [other_queue, operations] : unawaited_) {
    const std::uint64_t last_before = number_in(before, other_queue);
    for (auto earlier = operations.rbegin();
         earlier != operations.rend() && earlier->number > last_before; ++earlier) {
      const std::optional<Conflict> conflict =
          first_pair(earlier->operation, operation.uses, would_race);
      if (!conflict) continue;
      if (!are_joined_by_a_flag(earlier->operation, operation)) conflicts.push_back(*conflict);
      break;
    }
  }
  return conflicts;
}

void Order::add(Queue queue, Operation operation) {
  Progress after = progress_of(queue);
  const std::uint64_t number = after[queue.id] = latest_[queue.id] = ends_.size();
  ends_.push_back(operation.ends_at);
  wait_in(queue, after);
  if (operation.uses.empty()) return;
  std::deque<Numbered>& operations = unawaited_[queue.id];
  if (operations.size() == kMostUnawaited) operations.pop_front();
  operations.push_back({number, std::move(operation)});
}

bool Order::is_awaited(const Progress& point) const {
  return std::ranges::all_of(
      point, [&](const auto& entry) { return entry.second <= number_in(awaited_, entry.first); });
}

bool Order::wait_on_host(const Progress& point) {
  if (is_awaited(point)) return false;
  advance(awaited_, point);
  for (auto& [queue, operations] : unawaited_) {
    while (!operations.empty() && operations.front().number <= number_in(awaited_, queue))
      operations.pop_front();
  }
  std::erase_if(unawaited_, [](const auto& entry) { return entry.second.empty(); });
  for (Progress* progress : {&latest_, &of_blocking_queues_}) {
    std::erase_if(*progress, [&](const auto& entry) {
      return entry.second <= number_in(awaited_, entry.first);
    });
  }
  return true;
}

// A kernel with a fence and a signal may be telling a host that polls when its results are there.
bool Order::binds_host(const Operation& operation, const Use& use) {
  const auto signals = [](const Use& one) { return one.kind == Use::kSignal; };
  return use.kind != Use::kSignal && use.kind != Use::kPoll &&
         !(operation.has_fence && std::ranges::any_of(operation.uses, signals));
}

std::optional<Conflict> Order::conflict_with_host(const Use& use) const {
  std::optional<Conflict> latest;
  for_each_unawaited([&](const Operation& operation) {
    const auto conflict = first_pair(operation, {&use, 1}, [&](const Use& by_device, const Use&) {
      return binds_host(operation, by_device) &&
             (by_device.kind != Use::kRead || use.changes_memory());
    });
    if (conflict) latest = conflict;
  });
  return latest;
}

}  // namespace warplab::emulator
