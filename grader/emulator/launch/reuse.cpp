#include "emulator/launch/reuse.hpp"

#include <algorithm>
#include <cstring>

#include "emulator/launch/helpers.hpp"
#include "support/parallel.hpp"

namespace warplab::emulator {
namespace {

constexpr std::size_t kMostCopiedBytes = std::size_t{2} << 30;
constexpr std::size_t kMostLaunchesKept = 4096;
constexpr std::uint64_t kFewestInstructions = 20'000;
constexpr std::uint64_t kMostBytesAnInstruction = 256;  // past this, comparing takes as long

// A stray access, and `malloc`, depend on allocations that the launch did not touch.
bool is_worth_reusing(const LaunchResult& result) {
  std::uint64_t bytes = 0;
  for (const Window range : result.touched) bytes += range.size;
  const std::uint64_t instructions = result.run.counts.instructions;
  return instructions >= kFewestInstructions && bytes / kMostBytesAnInstruction <= instructions &&
         result.fault == Fault::kNone && !result.used_heap && result.fetched.empty() &&
         result.output.empty() && result.children.empty() &&
         std::ranges::all_of(result.findings, [](const Finding& finding) {
           return finding.kind == "race" || finding.kind == "uninitialized";
         });
}

bool are_same(const std::vector<Window>& a, const std::vector<Window>& b) {
  return std::ranges::equal(a, b, [](Window one, Window other) {
    return one.base == other.base && one.size == other.size;
  });
}

// One core cannot read as fast as memory gives.
bool are_equal(const std::byte* a, const std::byte* b, std::size_t size) {
  constexpr std::size_t kPiece = 8 << 20;
  if (size <= kPiece) return std::memcmp(a, b, size) == 0;
  std::atomic<bool> differ = false;
  const std::size_t pieces = round_up(size, kPiece) / kPiece;
  for_each_in_parallel(pieces, std::min<std::size_t>(pieces, allowed_cores()), [&](std::size_t i) {
    const std::size_t start = i * kPiece;
    if (!differ && std::memcmp(a + start, b + start, std::min(kPiece, size - start)) != 0)
      differ = true;
  });
  return !differ;
}

}  // namespace

LaunchResult LaunchReuse::run_or_reuse(std::uint32_t kernel, const Launch& launch,
                                       const std::function<LaunchResult()>& run) {
  if (earlier_.size() > kMostLaunchesKept) earlier_.clear();
  const auto [entry, is_new] = earlier_.try_emplace(
      {kernel, launch.grid, launch.block, launch.dynamic_shared_bytes,
       std::vector(launch.parameters.begin(), launch.parameters.end()), launch.launched_at,
       launch.cooperative, launch.lists_all_uses, memory_.removed_textures()});
  Earlier& earlier = entry->second;
  if (earlier.kept && std::ranges::all_of(earlier.kept->before,
                                          [&](const auto& copy) { return is_in_memory(*copy); })) {
    for (const auto& copy : earlier.kept->changes) put_back(*copy);
    earlier.next_wait = 0;
    note_buffers_of(earlier.kept->result);
    return earlier.kept->result;
  }
  earlier.kept.reset();
  const bool keeps = !is_new && earlier.launches_to_wait-- == 0;
  Copies before;
  if (keeps) {
    for (const Window range : earlier.touched) before.push_back(copy_of(range));
    earlier.launches_to_wait = std::exchange(earlier.next_wait, 2 * earlier.next_wait + 1);
  }
  LaunchResult result = run();
  if (!is_worth_reusing(result)) {
    earlier_.erase(entry);
    return result;
  }
  note_buffers_of(result);
  if (keeps && are_same(earlier.touched, result.touched)) {
    keep(earlier, std::move(before), result);
  } else {
    earlier.touched = result.touched;
  }
  return result;
}

void LaunchReuse::note_buffers_of(const LaunchResult& result) {
  for (const Window range : result.touched) memory_.find(range.base)->is_in_long_launch = true;
}

void LaunchReuse::keep(Earlier& earlier, Copies before, const LaunchResult& result) {
  Copies changes;
  for (const auto& copy : before) {
    if (copy == nullptr) return;
    if (!is_in_memory(*copy) && changes.emplace_back(copy_of(copy->range)) == nullptr) return;
  }
  earlier.kept = {std::move(before), std::move(changes), result};
  earlier.kept->result.is_reused = true;
}

Allocation* LaunchReuse::allocation_of(Window range) const {
  Allocation* allocation = memory_.find(range.base);
  const bool is_plain = allocation != nullptr && allocation->in_bounds(range.base, range.size) &&
                        allocation->unset_bits.empty() && allocation->stand_in == nullptr;
  return is_plain ? allocation : nullptr;
}

bool LaunchReuse::is_in_memory(const Copy& copy) const {
  const Allocation* allocation = allocation_of(copy.range);
  if (allocation == nullptr || allocation->size != copy.allocation_size) return false;
  const std::size_t offset = copy.range.base - allocation->base;
  if (!are_equal(allocation->data + offset, copy.bytes.data(), copy.range.size)) return false;
  if (allocation->set == nullptr) return copy.marks.empty();
  return copy.marks.empty() ? are_all_marked(allocation->set, offset, copy.range.size)
                            : std::memcmp(allocation->set + offset / kWordBytes, copy.marks.data(),
                                          copy.marks.size()) == 0;
}

std::shared_ptr<const LaunchReuse::Copy> LaunchReuse::copy_of(Window range) {
  const Allocation* allocation = allocation_of(range);
  if (allocation == nullptr) return nullptr;
  std::erase_if(copies_, [](const auto& copy) { return copy.expired(); });
  std::size_t bytes = range.size;
  for (const auto& known : copies_) {
    auto copy = known.lock();
    if (copy->range.base == range.base && copy->range.size == range.size && is_in_memory(*copy))
      return copy;
    bytes += copy->range.size;
  }
  if (bytes > kMostCopiedBytes) {
    // The launches that come next are likelier to be repeated than the earlier ones.
    for (auto& entry : earlier_) entry.second.kept.reset();
    return nullptr;
  }
  const std::size_t offset = range.base - allocation->base;
  const auto copy = std::make_shared<Copy>(range, allocation->size, ZeroedBytes(range.size));
  std::memcpy(copy->bytes.data(), allocation->data + offset, range.size);
  if (allocation->set != nullptr && !are_all_marked(allocation->set, offset, range.size)) {
    const ByteMask* first = allocation->set + offset / kWordBytes;
    copy->marks.assign(first, first + words_in(range.size));
  }
  copies_.push_back(copy);
  return copy;
}

void LaunchReuse::put_back(const Copy& copy) {
  const Allocation& allocation = *allocation_of(copy.range);
  const std::size_t offset = copy.range.base - allocation.base;
  std::memcpy(allocation.data + offset, copy.bytes.data(), copy.range.size);
  if (!copy.marks.empty()) {
    std::ranges::copy(copy.marks, allocation.set + offset / kWordBytes);
  } else if (allocation.set != nullptr) {
    mark_bytes(allocation.set, offset, copy.range.size, true);
  }
}

}  // namespace warplab::emulator
