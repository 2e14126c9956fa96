#include "emulator/observers/path_recorder.hpp"

#include <algorithm>

namespace warplab::emulator {
namespace {

constexpr std::uint64_t kSampledWarps = 160;
constexpr std::uint64_t kFewestSampledBlocks = 6;
constexpr std::uint64_t kMostSampledBlocks = 12;
constexpr double kWorkOfAMultiprocessor = 400'000;
constexpr double kMostWorkOfAWarp = 60'000;
constexpr std::int64_t kLeastWorkInNewCode = 512;
constexpr std::size_t kMostSegmentsBetweenClocks = 4096;
constexpr double kHasteOfWaiting = 1.0 / 256;

using Sampled = estimate::Request;

// The banks of shared memory, which are those of L1 too.
void count_passes(const Request& request, Sampled& sampled) {
  constexpr unsigned kBanks = 32;
  const unsigned lane_words = words_in(request.instruction->access.width);
  Lanes<Address> words;
  unsigned count = 0;
  for_each_lane(request.lanes,
                [&](unsigned lane) { words[count++] = request.address(lane) / kWordBytes; });
  std::sort(words.begin(), words.begin() + count);
  std::array<std::uint8_t, kBanks> distinct{};
  std::array<std::uint8_t, kBanks> lanes{};
  unsigned places = 0;
  for (unsigned i = 0, repeats = 0; i < count; ++i) {
    const bool is_new = i == 0 || words[i] != words[i - 1];
    repeats = is_new ? 1 : repeats + 1;
    places += is_new ? 1 : 0;
    distinct[words[i] % kBanks] += is_new ? 1 : 0;
    ++lanes[words[i] % kBanks];
    sampled.lanes_at_address = std::max<std::uint8_t>(sampled.lanes_at_address, repeats);
  }
  sampled.passes = sampled.space == Sampled::kConstant ? places : std::ranges::max(distinct);
  sampled.ideal_passes = round_up(places * lane_words, kBanks) / kBanks;
  sampled.lanes_at_bank = std::ranges::max(lanes);
  if (sampled.space == Sampled::kLocal) sampled.ideal_passes = lane_words * places;
}

void list_lines(const Request& request, Sampled& sampled, std::vector<estimate::LineUse>& lines) {
  constexpr unsigned kSectorWords = kSectorBytes / kWordBytes;
  const unsigned lane_words = words_in(request.instruction->access.width);
  sampled.first_line = lines.size();
  sampled.buffer = request.region->allocation->base;
  Lanes<Lanes<std::uint8_t>> lanes_at_word;  // by line
  std::array<int, 2> turns_of_direction{};
  for_each_lane(request.lanes, [&](unsigned lane) {
    const Address line = request.address(lane) / kCacheLineBytes;
    const unsigned word = request.address(lane) % kCacheLineBytes / kWordBytes;
    const auto own = std::span(lines).subspan(sampled.first_line);
    const std::size_t place = std::ranges::find(own, line, &estimate::LineUse::line) - own.begin();
    if (place == own.size()) {
      if (place != 0) ++turns_of_direction[line > lines.back().line ? 1 : 0];
      lines.push_back({line});
      lanes_at_word[place] = {};
    }
    lines[sampled.first_line + place].words |= lowest_lanes(lane_words) << word;
    ++lanes_at_word[place][word];
  });
  sampled.line_count = lines.size() - sampled.first_line;
  sampled.is_scattered = std::ranges::min(turns_of_direction) >= 3;
  for (unsigned place = 0; sampled.kind == Sampled::kAtomic && place < sampled.line_count;
       ++place) {
    estimate::LineUse& use = lines[sampled.first_line + place];
    use.repeats = std::ranges::max(lanes_at_word[place]);
    for (unsigned word = 0; word < kLanes; word += kSectorWords)
      use.turns += std::ranges::max(std::span(lanes_at_word[place]).subspan(word, kSectorWords));
  }
}

void append(const Request& request, std::uint32_t statement, estimate::WarpSample& to) {
  const Access& access = request.instruction->access;
  const Space space = request.region->space;
  Sampled sampled{.statement = statement,
                  .space = space == Space::kGlobal   ? Sampled::kGlobal
                           : space == Space::kShared ? Sampled::kShared
                           : space == Space::kLocal  ? Sampled::kLocal
                                                     : Sampled::kConstant,
                  .kind = static_cast<Sampled::Kind>(access.kind - Access::kLoad),
                  .is_of_floats = !access.element.is_integer(),
                  .skips_l1 = access.strong || access.skips_l1};
  count_passes(request, sampled);
  if (space == Space::kGlobal) list_lines(request, sampled, to.lines);
  to.requests.push_back(sampled);
}

}  // namespace

std::vector<estimate::BlockSample> PathRecorder::take_samples() {
  std::ranges::sort(samples_, {}, &estimate::BlockSample::index);
  return std::move(samples_);
}

void PathRecorder::on(const LaunchStarted&) {
  block_ = nullptr;
  samples_.clear();
  sampled_.clear();
  clocks_.reset();
  longest_clock_ = 0;
  const Recording* recording = core_.recording;
  if (recording == nullptr) return;
  const estimate::Card& card = estimate::emulated_card();
  const std::uint64_t blocks = core_.blocks_in_grid;
  const std::uint64_t by_size = std::clamp(kSampledWarps * kLanes / core_.threads_per_block,
                                           kFewestSampledBlocks, kMostSampledBlocks);
  for (std::uint64_t turn = 0;
       turn < std::min({blocks, by_size, kEdgeBlocks + 1 + blocks / card.multiprocessors}); ++turn)
    sampled_.push_back(sampled_block(turn, blocks));
  const double resident_warps = estimate::sharing_of(card, blocks, recording->needs).warps;
  work_of_a_warp_ = std::min(kMostWorkOfAWarp, kWorkOfAMultiprocessor / resident_warps);
  if (recording->reads_clock)
    clocks_.emplace(card, recording->machine_program, blocks, recording->needs);
}

void PathRecorder::on(const RegionOpened& event) {
  const Region& region = event.region;
  if (clocks_)
    clocks_->note_buffer({region.allocation->base, region.begin, region.begin + region.size,
                          stays_on_host(region.allocation->kind)},
                         core_.recording->cache);
}

void PathRecorder::on(const BlockStarted& event) {
  if (core_.recording == nullptr) return;
  if (clocks_) core_.require_order();
  BlockState& block = at_slot(blocks_, event.block.slot);
  const bool is_sampled = std::ranges::contains(sampled_, event.block.index);
  if (!is_sampled && !clocks_) return;
  event.block.is_followed = true;
  const std::size_t warps = event.block.warps().size();
  block.warps.assign(warps, {work_of_a_warp_, work_of_a_warp_ / 2});
  block.sample.reset();
  if (!is_sampled) return;
  const estimate::WarpSample fresh{.runs =
                                       std::vector<std::uint32_t>(core_.program->segments.size())};
  block.sample = {event.block.index, 0, std::vector(warps, fresh)};
}

void PathRecorder::on(const BlockFinished&) {
  if (block_ == nullptr) return;
  for (const WarpState& warp : block_->warps) longest_clock_ = std::max(longest_clock_, warp.clock);
  if (block_->sample) samples_.push_back(std::move(*block_->sample));
  block_ = nullptr;
}

// A watched warp takes no shortcuts, so each of its requests is told.
void PathRecorder::note_segment(const SegmentStarted& event) {
  WarpState& warp = block_->warps[event.warp.index];
  if (clocks_) {
    if (warp.since_clock.segments.size() >= kMostSegmentsBetweenClocks) advance_clock(warp);
    warp.since_clock.segments.push_back(event.index);
    event.warp.watched = true;
  }
  if (!block_->sample) return;
  block_->sample->work += event.segment.work;
  estimate::WarpSample& way = block_->sample->warps[event.warp.index];
  if (way.runs[event.index]++ == 0 && warp.work_left < kLeastWorkInNewCode) {
    warp.work_left = std::max(kLeastWorkInNewCode, warp.next_work);
    warp.next_work /= 2;
  }
  warp.is_recorded = warp.work_left > 0;
  if (!warp.is_recorded) return;
  warp.work_left -= event.segment.work;
  way.segments.push_back(event.index);
  event.warp.watched = true;
}

void PathRecorder::note_request(const Warp& warp, const Request& request) {
  const Access& access = request.instruction->access;
  const std::uint32_t statement = core_.recording->statement_of_site[access.site];
  if (statement == UINT32_MAX || request.continued) return;
  WarpState& state = block_->warps[warp.index];
  if (clocks_) append(request, statement, state.since_clock);
  if (state.is_recorded) append(request, statement, block_->sample.value().warps[warp.index]);
}

void PathRecorder::advance_clock(WarpState& warp) {
  warp.clock += clocks_.value().cycles_of(std::exchange(warp.since_clock, {}));
}

// Time speeds up for a loop that does nothing but watch it.
void PathRecorder::on(const ClockRead& event) {
  if (!clocks_ || block_ == nullptr) return;
  WarpState& warp = block_->warps[event.warp.index];
  const bool waits = std::exchange(warp.last_read, &event.instruction) == &event.instruction &&
                     warp.since_clock.requests.empty();
  advance_clock(warp);
  if (!waits) warp.waiting_since = warp.clock;
  warp.clock += (warp.clock - warp.waiting_since) * kHasteOfWaiting;
  event.cycles = static_cast<std::uint64_t>(warp.clock);
}

}  // namespace warplab::emulator
