#include "emulator/runtime/stream_order.hpp"

#include <algorithm>

namespace warplab::emulator {
namespace {

constexpr std::size_t kMostUnfinishedWork = 64;
constexpr std::size_t kMostRangesOfWork = 128;

cudaStream_t one_default(cudaStream_t stream) {
  return stream == cudaStreamLegacy ? nullptr : stream;
}

void advance(StreamOrder::Progress& progress, const StreamOrder::Progress& to) {
  for (const auto& [stream, number] : to) progress[stream] = std::max(progress[stream], number);
}

// 0 when there is none. A kernel's writes are known by the word, so less than a word proves
// nothing.
Address first_overlap(const std::vector<Window>& writes, const std::vector<Window>& others,
                      bool must_cover) {
  for (const Window write : writes) {
    for (const Window other : others) {
      const Address begin = std::max(write.base, other.base);
      const Address end = std::min(write.base + write.size, other.base + other.size);
      if (begin + (must_cover ? other.size : kWordBytes) <= end) return begin;
    }
  }
  return 0;
}

Address first_conflict(const Footprint& a, const Footprint& b) {
  if (const Address address = first_overlap(a.writes, b.reads, b.is_kernel)) return address;
  if (const Address address = first_overlap(b.writes, a.reads, a.is_kernel)) return address;
  // Two kernels, or two copies, may well store the same values, as in a test of concurrency.
  return a.is_kernel != b.is_kernel ? first_overlap(a.writes, b.writes, false) : 0;
}

}  // namespace

StreamOrder::Progress StreamOrder::mark(cudaStream_t stream, bool blocking) {
  stream = one_default(stream);
  Progress& progress = progress_[stream];
  if (blocking) advance(progress, stream == nullptr ? of_blocking_streams_ : progress_[nullptr]);
  progress[stream] = ++last_number_;
  if (blocking) advance(of_blocking_streams_, progress);
  return progress;
}

void StreamOrder::wait(cudaStream_t stream, const Progress& marked) {
  advance(progress_[one_default(stream)], marked);
}

void StreamOrder::forget_work() {
  unfinished_.clear();
  progress_.clear();
  of_blocking_streams_.clear();
}

std::optional<StreamOrder::Conflict> StreamOrder::queue(cudaStream_t stream, bool blocking,
                                                        Footprint footprint) {
  for (std::vector<Window>* ranges : {&footprint.writes, &footprint.reads}) {
    ranges->resize(std::min(ranges->size(), kMostRangesOfWork));
    ranges->shrink_to_fit();
  }
  Progress before = mark(stream, blocking);
  std::optional<Conflict> conflict;
  for (const Work& work : unfinished_) {
    if (work.number <= before[work.stream]) continue;
    if (const Address address = first_conflict(work.footprint, footprint)) {
      conflict = {address, work.footprint.site};
    }
  }
  if (unfinished_.size() == kMostUnfinishedWork) unfinished_.pop_front();
  unfinished_.push_back({one_default(stream), last_number_, std::move(footprint)});
  return conflict;
}

}  // namespace warplab::emulator
