#include "estimate/timeline.hpp"

#include <algorithm>

namespace warplab::estimate {
namespace {

constexpr std::size_t kMostUses = 128;
constexpr double kWholeEngine = 1.001;

}  // namespace

void Timeline::spend_on_host(Topic topic, Site site, double seconds) {
  const double idle_since = std::max(host_, card_end_);
  host_ += seconds;
  if (host_ > idle_since) shares_[{topic, {}, site}] += host_ - idle_since;
}

double Timeline::earliest_room(const Piece& piece, double ready) const {
  for (double start = ready;;) {
    double taken = piece.share_of_engine;
    double first_end = 0;
    for (const Use& use : uses_[piece.engine]) {
      if (use.end <= start || use.start >= start + piece.seconds) continue;
      taken += use.share;
      first_end = first_end == 0 ? use.end : std::min(first_end, use.end);
    }
    if (taken <= kWholeEngine || first_end == 0) return start;
    start = first_end;
  }
}

double Timeline::place(const Piece& piece, double ready, Site site, const std::string& name,
                       std::uint64_t stream) {
  ready = std::max({ready, host_, start_});
  if (piece.seconds == 0) return ready;
  std::vector<Use>& uses = uses_[piece.engine];
  std::erase_if(uses, [&](const Use& use) { return use.end <= host_; });
  if (uses.size() == kMostUses) {
    // The two oldest become one, so the engine stays as busy.
    uses[1] = {std::min(uses[0].start, uses[1].start), std::max(uses[0].end, uses[1].end),
               std::max(uses[0].share, uses[1].share)};
    uses.erase(uses.begin());
  }
  const double start = earliest_room(piece, ready);
  const double end = uses.emplace_back(start, start + piece.seconds, piece.share_of_engine).end;
  card_end_ = std::max(card_end_, end);
  if (piece.holds_the_host) host_ = end;

  double rest = piece.seconds;
  for (const TimeShare& share : piece.shares) {
    shares_[{share.topic, {share.file, share.line}, site}] += share.seconds;
    rest -= share.seconds;
  }
  shares_[{piece.topic, {}, site}] += std::max(0.0, rest);
  if (periods_.size() < Estimate::kMostPeriods) {
    const std::uint32_t number =
        stream_numbers_.try_emplace(stream, stream_numbers_.size()).first->second;
    periods_.push_back(
        {name, piece.engine != Piece::kKernels, number, start - start_, end - start_});
  }
  return end;
}

void Timeline::restart(double head_start) {
  const double now = std::max(host_, card_end_);
  *this = {};
  host_ = now;
  start_ = card_end_ = now + head_start;
}

Estimate Timeline::summary(const std::function<SourceLine(Site)>& line_of) const {
  Estimate estimate{.seconds = std::max(host_, card_end_) - start_, .periods = periods_};
  std::map<std::pair<Topic, SourceLine>, double> merged;
  double total = 0;
  for (const auto& [key, seconds] : shares_) {
    const auto& [topic, place, site] = key;
    merged[{topic, place.line != 0 ? place : line_of(site)}] += seconds;
    total += seconds;
  }
  // Pieces that overlap would add up to more than the whole.
  for (const auto& [key, seconds] : merged) {
    if (seconds > 0)
      estimate.shares.push_back(
          {key.first, key.second.file, key.second.line, seconds / total * estimate.seconds});
  }
  return estimate;
}

}  // namespace warplab::estimate
