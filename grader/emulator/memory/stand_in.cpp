#include "emulator/memory/stand_in.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "emulator/memory/shadow.hpp"

namespace warplab::emulator {
namespace {

// Testing first spares the other cores' caches.
void raise_flag(std::atomic<bool>& flag) {
  if (!flag.load(std::memory_order_relaxed)) flag = true;
}

// The part of an access that lies in one page.
struct Piece {
  std::uint64_t first_word;
  std::span<std::uint32_t> words;
  std::byte* bytes;  // the access's own, among `words`
  std::size_t size;
  std::size_t done;  // bytes in earlier pieces
};

template <class Visit>
bool all_pieces(std::size_t offset, std::size_t size, Visit visit) {
  constexpr std::size_t kPageBytes = StandIn::kPageWords * kWordBytes;
  std::array<std::uint32_t, StandIn::kPageWords> words;
  for (std::size_t done = 0; done < size;) {
    const std::size_t at = offset + done;
    const std::size_t length = std::min(size - done, kPageBytes - at % kPageBytes);
    const std::size_t skipped = at % kWordBytes;
    if (!visit(Piece{at / kWordBytes, std::span(words).first(words_in(skipped + length)),
                     reinterpret_cast<std::byte*>(words.data()) + skipped, length, done})) {
      return false;
    }
    done += length;
  }
  return true;
}

}  // namespace

StandIn::StandIn(std::size_t bytes, Contents contents)
    : words_(words_in(bytes)), contents_(std::move(contents)), changes_(words_ * kWordBytes) {
  if (words_ > kMostWordsKept) changes_.expect_sparse_use();
}

bool StandIn::read(std::size_t offset, std::span<std::byte> bytes, bool in_order) {
  raise_flag(read_);
  const bool written = written_;
  if (written && !in_order) return false;
  const auto* changes = reinterpret_cast<const std::uint32_t*>(changes_.data());
  return all_pieces(offset, bytes.size(), [&](const Piece& piece) {
    contents_(piece.first_word, piece.words);
    if (written && !keeps(piece.first_word, words_)) {
      raise_flag(read_a_lost_word_);
    } else if (written) {
      for (std::size_t i = 0; i < piece.words.size(); ++i) {
        piece.words[i] ^= changes[piece.first_word + i];
      }
    }
    std::memcpy(&bytes[piece.done], piece.bytes, piece.size);
    return true;
  });
}

bool StandIn::write(std::size_t offset, std::span<const std::byte> bytes, bool in_order) {
  raise_flag(written_);
  if (!in_order && (read_ || (offset | bytes.size()) % kWordBytes != 0)) return false;
  return all_pieces(offset, bytes.size(), [&](const Piece& piece) {
    if (!keeps(piece.first_word, words_)) return true;
    contents_(piece.first_word, piece.words);
    std::byte* changes = changes_.data() + offset + piece.done;
    std::byte replaced{};
    for (std::size_t i = 0; i < piece.size; ++i) {
      piece.bytes[i] ^= bytes[piece.done + i];
      replaced |= changes[i] == piece.bytes[i] ? std::byte{} : changes[i];
    }
    if (replaced != std::byte{} && !in_order) return false;
    std::memcpy(changes, piece.bytes, piece.size);
    return true;
  });
}

}  // namespace warplab::emulator
