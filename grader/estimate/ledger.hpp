// Cycles, by what they went on and by source line.
#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

#include "trace/topics.hpp"

namespace warplab::estimate {

class Ledger {
 public:
  struct Entry {
    Topic topic;
    std::vector<double> by_line;

    double total() const { return std::reduce(by_line.begin(), by_line.end()); }
  };

  void add(Topic topic, std::uint32_t line, double cycles) {
    auto entry = std::ranges::find(entries_, topic, &Entry::topic);
    if (entry == entries_.end()) entry = entries_.insert(entry, {topic});
    if (entry->by_line.size() <= line) entry->by_line.resize(line + 1);
    entry->by_line[line] += cycles;
  }
  void add(const Ledger& other, double factor) {
    for (const Entry& entry : other.entries_) {
      for (std::uint32_t line = 0; line < entry.by_line.size(); ++line)
        add(entry.topic, line, factor * entry.by_line[line]);
    }
  }
  double total() const {
    double sum = 0;
    for (const Entry& entry : entries_) sum += entry.total();
    return sum;
  }
  const std::vector<Entry>& entries() const { return entries_; }

 private:
  std::vector<Entry> entries_;
};

// Something that does one piece of work after another.
struct Server {
  // Returns when the work starts.
  double serve(double arrival, double cycles) {
    const double start = std::max(free, arrival);
    free = start + cycles;
    return start;
  }

  double free = 0;
  Ledger busy;  // for all the blocks and trips that the work stands for
};

}  // namespace warplab::estimate
