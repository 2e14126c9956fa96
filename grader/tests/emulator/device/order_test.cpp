// The record of order against a plain graph of all that must come before what.
#include "emulator/order/order.hpp"

#include <gtest/gtest.h>

#include <bitset>
#include <random>
#include <set>

namespace warplab::emulator {
namespace {

constexpr int kSteps = 60;
using Earlier = std::bitset<kSteps>;  // by the step that queued each operation

struct Queued {
  int step;
  std::uint64_t queue;
  Use use;
};

bool clash(const Use& one, const Use& other) {
  const Window a = one.ranges.front();
  const Window b = other.ranges.front();
  return a.base < b.end() && b.base < a.end() && (one.changes_memory() || other.changes_memory());
}

TEST(Order, FindsExactlyTheUnorderedPairsOfRandomPrograms) {
  const Queue queues[] = {{0}, {1}, {2}, {3, false}};
  int races = 0;
  for (unsigned seed = 0; seed < 300; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    Order order;
    std::vector<Queued> queued;
    std::array<Earlier, 4> in_queue;
    Earlier awaited;
    std::array<std::pair<Progress, Earlier>, 2> events;
    const auto before_next_in = [&](Queue queue) {
      Earlier& earlier = in_queue[queue.id];
      if (queue.is_blocking) earlier |= queue.id == 0 ? in_queue[1] | in_queue[2] : in_queue[0];
      return earlier;
    };
    for (int step = 0; step < kSteps; ++step) {
      const Queue queue = queues[random() % 4];
      auto& [progress, earlier] = events[random() % 2];
      const Use use{.kind = random() % 2 == 0 ? Use::kRead : Use::kWrite,
                    .ranges = {{1 + random() % 40, 1 + random() % 5}}};
      const auto unordered_queues = [&](const Earlier& before) {
        std::set<std::uint64_t> found;
        for (const Queued& one : queued) {
          if (!(before | awaited)[one.step] && clash(one.use, use)) found.insert(one.queue);
        }
        return found;
      };
      switch (random() % 8) {
        case 0:
          progress = order.progress_of(queue);
          earlier = before_next_in(queue);
          break;
        case 1:
          order.wait_in(queue, progress);
          in_queue[queue.id] |= earlier;
          break;
        case 2:
          order.wait_on_host(progress);
          awaited |= earlier;
          break;
        case 3:
          ASSERT_EQ(order.conflict_with_host(use).has_value(), !unordered_queues({}).empty());
          break;
        default:
          const Operation operation{.site = queue.id, .uses = {use}};
          std::set<std::uint64_t> found;
          for (const Conflict& conflict : order.conflicts_of(queue, operation))
            found.insert(conflict.earlier->site);
          ASSERT_EQ(found, unordered_queues(before_next_in(queue)));
          races += found.size();
          order.add(queue, operation);
          in_queue[queue.id].set(step);
          queued.push_back({step, queue.id, use});
      }
    }
  }
  EXPECT_GT(races, 300);
}

}  // namespace
}  // namespace warplab::emulator
