#include "emulator/ptx/syntax.hpp"

#include <bit>
#include <utility>

namespace warplab::emulator::ptx {

std::optional<Type> type_named(std::string_view name) {
  static constexpr std::pair<std::string_view, Type> kTypes[] = {
      {"b32", {Type::kUnsigned, 4}},   {"u32", {Type::kUnsigned, 4}},
      {"s32", {Type::kSigned, 4}},     {"b64", {Type::kUnsigned, 8}},
      {"u64", {Type::kUnsigned, 8}},   {"s64", {Type::kSigned, 8}},
      {"b16", {Type::kUnsigned, 2}},   {"u16", {Type::kUnsigned, 2}},
      {"s16", {Type::kSigned, 2}},     {"b8", {Type::kUnsigned, 1}},
      {"u8", {Type::kUnsigned, 1}},    {"s8", {Type::kSigned, 1}},
      {"f32", {Type::kFloat, 4}},      {"f64", {Type::kFloat, 8}},
      {"pred", {Type::kPredicate, 1}}, {"f16", {Type::kHalf, 2}},
      {"f16x2", {Type::kHalf, 4}},     {"bf16", {Type::kBfloat, 2}},
      {"bf16x2", {Type::kBfloat, 4}},  {"b128", {Type::kUnsigned, 16}},
  };
  for (const auto& [text, type] : kTypes) {
    if (text == name) return type;
  }
  return {};
}

std::optional<Space> space_named(std::string_view name) {
  if (name == "global") return Space::kGlobal;
  if (name == "shared" || name == "shared::cta") return Space::kShared;
  if (name == "const") return Space::kConstant;
  if (name == "local") return Space::kLocal;
  if (name == "param" || name == "param::entry" || name == "param::func") return Space::kParameter;
  return {};
}

std::uint64_t Value::bits_as(Type type) const {
  if (type.kind == Type::kPredicate) return bits != 0 ? 1 : 0;
  if (type.kind != Type::kFloat || kind == (type.bytes == 4 ? kFloat : kDouble)) return bits;
  auto number = static_cast<double>(static_cast<std::int64_t>(bits));
  if (kind == kFloat) number = std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  if (kind == kDouble) number = std::bit_cast<double>(bits);
  return type.bytes == 4 ? std::bit_cast<std::uint32_t>(static_cast<float>(number))
                         : std::bit_cast<std::uint64_t>(number);
}

}  // namespace warplab::emulator::ptx
