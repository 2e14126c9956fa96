// The one record of which queued work is sure to come before which, and before the host's next
// step. The emulator does all work at once, so this is how it finds races between streams and with
// the host. Whatever it forgets can only hide a finding.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "emulator/memory/allocation.hpp"
#include "emulator/memory/uses.hpp"

namespace warplab::emulator {

// A stream, or a branch of a graph.
struct Queue {
  std::uint64_t id = 0;     // 0 is the default stream
  bool is_blocking = true;  // it and the default stream wait for each other
};

// A point in time: for each queue, the number of its last operation that is over by then.
using Progress = std::map<std::uint64_t, std::uint64_t>;

struct Operation {
  std::string name;  // "the kernel `add`", "cudaMemcpyAsync"
  HostSite site = 0;
  std::vector<Use> uses;
  bool has_fence = false;  // so it may hand its results over through a flag
  double ends_at = 0;      // on the estimated timeline
};

struct Conflict {
  const Operation* earlier;  // until the record next changes
  const Use* earlier_use;
  const Use* later_use;
  Address address;
};

class Order {
 public:
  // All that the queue's next operation would wait for.
  Progress progress_of(Queue queue);
  Progress everything() const { return latest_; }
  // When all of that is over, on the estimated timeline.
  double end_of(const Progress& point) const;
  // From now on, the queue's operations come after `point`.
  void wait_in(Queue queue, const Progress& point);

  // The first conflict of each earlier operation with this one, were it queued now.
  std::vector<Conflict> conflicts_of(Queue queue, const Operation& operation);
  void add(Queue queue, Operation operation);

  // False when the host had waited that far already.
  bool wait_on_host(const Progress& point);
  bool is_awaited(const Progress& point) const;
  std::optional<Conflict> conflict_with_host(const Use& use) const;
  // Whether host code must keep off what `use` touches, at least with its writes.
  static bool binds_host(const Operation& operation, const Use& use);
  void for_each_unawaited(auto visit) const {
    for (const auto& [queue, operations] : unawaited_) {
      for (const Numbered& numbered : operations) visit(numbered.operation);
    }
  }

 private:
  struct Numbered {
    std::uint64_t number;
    Operation operation;
  };

  std::map<std::uint64_t, Progress> progress_;  // by queue
  Progress of_blocking_queues_;
  Progress awaited_;
  Progress latest_;
  std::map<std::uint64_t, std::deque<Numbered>> unawaited_;  // by queue
  std::deque<double> ends_{0.0};                             // by number
};

}  // namespace warplab::emulator
