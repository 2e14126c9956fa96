// When the host and the card would do each piece of a program's work. Times are in seconds.
#pragma once

#include <array>
#include <functional>
#include <map>

#include "trace/trace.hpp"

namespace warplab::estimate {

// Where in the host code; only its owner can turn it into a line.
using Site = std::uint64_t;

struct Piece {
  enum Engine : std::uint8_t { kKernels, kUploads, kDownloads };

  Engine engine = kKernels;
  double seconds = 0;
  double share_of_engine = 1;
  // Those of a kernel's own time. The rest is put down to `topic`.
  std::vector<TimeShare> shares;
  Topic topic = "launches";
  bool holds_the_host = false;
};

class Timeline {
 public:
  double host_time() const { return host_; }
  void wait_until(double time) { host_ = std::max(host_, time); }
  // It counts only as far as the card stands idle meanwhile.
  void spend_on_host(Topic topic, Site site, double seconds);
  // Returns when it ends. It starts once it is `ready` and its engine has room.
  double place(const Piece& piece, double ready, Site site, const std::string& name,
               std::uint64_t stream);

  // Forgets the past. The card is then busy with something else for `head_start`.
  void restart(double head_start);
  Estimate summary(const std::function<SourceLine(Site)>& line_of) const;

 private:
  struct Use {
    double start;
    double end;
    double share;
  };

  double earliest_room(const Piece& piece, double ready) const;

  double host_ = 0;
  double start_ = 0;
  double card_end_ = 0;
  std::array<std::vector<Use>, 3> uses_;  // by engine: those that may not be over
  std::map<std::tuple<Topic, SourceLine, Site>, double> shares_;
  std::map<std::uint64_t, std::uint32_t> stream_numbers_{{0, 0}};
  std::vector<Period> periods_;
};

}  // namespace warplab::estimate
