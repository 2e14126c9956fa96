// wmma.load, wmma.store and ldmatrix. They become ordinary loads and stores, so all checks see
// them.
#include "emulator/execution/core.hpp"
#include "emulator/instructions/memory.hpp"
#include "emulator/instructions/tensor.hpp"

namespace warplab::emulator {
namespace {

// One lane's part of a matrix in memory, a piece at a time.
class FragmentInMemory {
 public:
  FragmentInMemory(Decoder& d, bool store) : d_(d) {
    const int matrix = d.choose({"a", "b", "c", "d"});
    const int order = d.choose({"row", "col"});
    d.require(matrix >= 0 && order >= 0 && store == (matrix == 3));
    const ProductShape shape = product_shape(d);
    const Type type = d.has("tf32") ? kTypeOf<float> : d.type();
    element_bytes_ = type.bytes;
    layout_ = matrix == 0   ? shape.of_a(type.bytes)
              : matrix == 1 ? shape.of_b(type.bytes)
                            : shape.of_sums();
    d.require(layout_.columns >= 4 * layout_.run);
    is_transposed_ = (order == 1) != (matrix == 1 || (matrix > 1 && shape.has_transposed_sums()));
    const u8 width = is_transposed_ ? type.bytes : register_bytes();
    access_ = {store ? Access::kStore : Access::kLoad, d.space(),
               width == type.bytes && width >= 4 ? type : Type{Type::kUnsigned, width}, width};
    // A card reads shared memory in another pattern, with other bank conflicts.
    access_.counted = access_.space != Space::kShared;
    const ptx::Value& address = d.operand(store ? 0 : 1);
    base_ = d.base_of(address);
    offset_ = address.bits;
    if (base_.bytes == 4)
      base_ = d.apply(lanewise([](u32 a) -> u64 { return a; }), {base_}, Flow::kCopy);
    const Operand stride = d.operand_count() > 2
                               ? d.source(2, kTypeOf<u32>)
                               : d.constant(is_transposed_ ? layout_.rows : layout_.columns);
    row_bytes_ =
        d.apply(lanewise([](u32 a, u32 b) { return a * b; }), {stride, d.constant(type.bytes)});
  }

  u8 register_bytes() const { return std::max<u8>(element_bytes_, 4); }
  unsigned registers() const {
    return layout_.elements_a_lane() * element_bytes_ / register_bytes();
  }

  Operand load(unsigned index) {
    Operand whole;
    for (unsigned done = 0; done < register_bytes(); done += access_.width) {
      const Operand piece = d_.builder.new_register(access_.width);
      emit_piece(index, done, piece);
      whole = done == 0 ? piece
                        : d_.apply(lanewise([](u32 low, u32 high, u32 bits) {
                                     return low | high << bits % 32;
                                   }),
                                   {whole, piece, d_.constant(8 * done)}, Flow::kJoin);
    }
    return whole;
  }

  void store(unsigned index, const Operand& whole) {
    for (unsigned done = 0; done < register_bytes(); done += access_.width) {
      emit_piece(index, done,
                 done == 0 ? whole
                           : d_.apply(lanewise([](u32 a, u32 bits) { return a >> bits % 32; }),
                                      {whole, d_.constant(8 * done)}, Flow::kCopy));
    }
  }

 private:
  void emit_piece(unsigned index, unsigned first_byte, const Operand& value) {
    const unsigned element = (index * register_bytes() + first_byte) / element_bytes_;
    const auto cell_of = [&](unsigned lane) {
      const auto [row, column] = layout_.cell_of(lane, element);
      return is_transposed_ ? Cell{column, row} : Cell{row, column};
    };
    const Operand address = d_.apply(
        lanewise([](u64 base, u32 row_bytes, u32 row, u32 bytes) {
          return base + u64{row_bytes} * row + bytes;
        }),
        {base_, row_bytes_, d_.constant_by_lane([&](unsigned lane) { return cell_of(lane).row; }),
         d_.constant_by_lane(
             [&](unsigned lane) { return cell_of(lane).column * element_bytes_; })});
    emit_access(d_, address, access_, {value}).immediate = offset_;
  }

  Decoder& d_;
  FragmentLayout layout_{};
  u8 element_bytes_ = 0;
  bool is_transposed_ = false;
  Access access_;
  Operand base_;
  Operand row_bytes_;
  u64 offset_ = 0;
};

// A fragment of halves holds its elements several times over.
void load_fragment(Decoder& d) {
  emit_warp_meeting(d, true);
  FragmentInMemory fragment(d, false);
  const std::vector<ptx::Value>& results = d.operand(0).items;
  d.require(results.size() >= fragment.registers());
  std::vector<Operand> values(fragment.registers());
  for (unsigned i = 0; i < values.size(); ++i) values[i] = fragment.load(i);
  emit_warp_meeting(d, true);
  for (std::size_t i = 0; i < results.size(); ++i)
    d.copy(d.result(results[i], {Type::kUnsigned, fragment.register_bytes()}),
           values[i % values.size()]);
}

void store_fragment(Decoder& d) {
  emit_warp_meeting(d, true);
  FragmentInMemory fragment(d, true);
  const std::vector<ptx::Value>& values = d.operand(1).items;
  d.require(values.size() == fragment.registers());
  for (unsigned i = 0; i < values.size(); ++i)
    fragment.store(i, d.source(values[i], {Type::kUnsigned, fragment.register_bytes()}));
  emit_warp_meeting(d, true);
}

constexpr unsigned kRowWords = 4;  // of an 8 × 8 matrix of 16-bit numbers

// Lane 8m + r has staged row r of matrix m. Stages each matrix as a fragment, after those rows.
void spread_rows(Warp& warp, const Instruction& instruction) {
  auto& staged = warp.core->staged;
  const auto word_at = [&](unsigned row, unsigned word) { return staged[word][0].lanes[row]; };
  for (unsigned matrix = 0; matrix < instruction.immediate; ++matrix) {
    for (unsigned lane = 0; lane < kLanes; ++lane) {
      const unsigned row = lane / 4;
      const auto from_column = [&](unsigned down) {
        return word_at(8 * matrix + 2 * (lane % 4) + down, row / 2) >> 16 * (row % 2) & 0xffff;
      };
      staged[kRowWords + matrix][0].lanes[lane] = instruction.mode != 0
                                                      ? from_column(0) | from_column(1) << 16
                                                      : word_at(8 * matrix + row, lane % 4);
    }
  }
}

void load_matrices(Decoder& d) {
  const int size = d.choose({"x1", "x2", "x4"});
  const std::vector<ptx::Value>& results = d.operand(0).items;
  d.require(size >= 0 && results.size() == 1U << size && d.has("m8n8") && d.type().bytes == 2);
  emit_warp_meeting(d, true);
  std::array<Operand, kRowWords> words;
  for (Operand& word : words) word = d.builder.new_register(4);
  const Operand gives_a_row =
      d.constant_by_lane([&](unsigned lane) { return lane < 8 * results.size() ? 1 : 0; });
  Instruction& load = emit_access(
      d, d.operand(1), {Access::kLoad, d.space(), kTypeOf<u32>, kRowWords * kWordBytes}, words);
  load.guard = gives_a_row;
  stage(d, 0, words);
  Instruction& spread = d.emit(spread_rows, {}, {}, Flow::kNone);
  spread.immediate = results.size();
  spread.mode = d.has("trans") ? 1 : 0;
  const std::vector<Operand> values = unstage(d, kRowWords, results.size(), 4);
  emit_warp_meeting(d, true);
  for (std::size_t i = 0; i < values.size(); ++i)
    d.copy(d.result(results[i], kTypeOf<u32>), values[i]);
}

void require_whole_warp(Decoder& d) {
  d.has("aligned");
  d.require(d.has("sync") && !d.statement.guard);
}

}  // namespace

void add_tensor_instructions(InstructionTable& table) {
  table["wmma"] = [](Decoder& d) {
    require_whole_warp(d);
    if (d.has("load")) return load_fragment(d);
    if (d.has("store")) return store_fragment(d);
    d.require(d.has("mma"));
    decode_product(d);
  };
  table["mma"] = [](Decoder& d) {
    require_whole_warp(d);
    decode_product(d);
  };
  table["ldmatrix"] = [](Decoder& d) {
    require_whole_warp(d);
    load_matrices(d);
  };
}

}  // namespace warplab::emulator
