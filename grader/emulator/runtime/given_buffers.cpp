#include "emulator/runtime/given_buffers.hpp"

#include "emulator/memory/wording.hpp"

namespace warplab::emulator {
namespace {

constexpr Address kApart = 1 << 20;  // so that no two can be taken for one

}  // namespace

Address GivenBuffers::allocate(std::size_t bytes) {
  const Window whole{next_, bytes};
  next_ += round_up(bytes, kApart) + kApart;
  buffers_[whole.base] = {file_.map(whole, program_), whole, whole};
  return whole.base;
}

void GivenBuffers::release_all() {
  for (const auto& entry : buffers_) program_.unmap(entry.second.whole);
  buffers_.clear();
}

void GivenBuffers::name(Window range, const std::string& name, const ElementType& element) {
  const auto found = buffers_.lower_bound(range.base);
  if (found == buffers_.end() || !found->second.whole.holds(range.base)) return;
  Buffer& buffer = found->second;
  buffer.named = range;
  buffer.name = name;
  buffer.element = element;
  program_.forbid({buffer.whole.base, range.base - buffer.whole.base});
  program_.forbid({range.end(), round_up(buffer.whole.end(), sizeof(Address)) - range.end()});
}

std::optional<std::string> GivenBuffers::describe_overrun(Window range) const {
  const auto found = buffers_.lower_bound(range.base);
  if (found == buffers_.end() || range.base - found->first >= found->second.whole.size + kApart)
    return {};
  const Buffer& buffer = found->second;
  const bool starts_inside = buffer.named.holds(range.base);
  if (starts_inside && range.size <= buffer.named.end() - range.base) return {};
  const auto offset =
      static_cast<std::int64_t>(starts_inside ? buffer.named.size : range.base - buffer.named.base);
  return describe_element(offset, buffer.named.size, buffer.element, "host buffer", buffer.name);
}

}  // namespace warplab::emulator
