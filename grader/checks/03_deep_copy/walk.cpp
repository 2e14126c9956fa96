#include "walk.hpp"

#include <fmt/core.h>

#include "harness/compare.hpp"

namespace warplab {
namespace {

// An arena's copy is read whole; only an absurd one is read piece by piece.
constexpr std::uint64_t kLargestRegionKept = 128 << 20;

}  // namespace

FactorWalk::FactorWalk(Device& device, const std::vector<Region>& allowed, std::vector<Region> host)
    : device_(device), host_(std::move(host)) {
  for (const Region& region : allowed) allowed_[region.address] = region.bytes;
}

void FactorWalk::fail(Topic topic, const std::string& message) {
  if (!first_failure_) first_failure_.emplace(topic, message);
}

std::string FactorWalk::fetch(const Region& wanted, std::size_t alignment, const std::string& path,
                              std::string& place) {
  place = wanted.address == 0 ? "null" : "invalid";
  const auto after = allowed_.upper_bound(wanted.address);
  const auto region = after == allowed_.begin() ? allowed_.end() : std::prev(after);
  if (region == allowed_.end() || wanted.address - region->first >= region->second) {
    for (const Region& host : host_) {
      if (wanted.address - host.address < host.bytes) place = "host";
    }
    if (place == "null") fail("wrong-output", path + " is null");
    if (place == "host") fail("host-pointer", path + " still points to the host's own memory");
    fail("host-pointer", path + " does not point into live memory from cudaMalloc");
    return {};
  }
  const std::uint64_t offset = wanted.address - region->first;
  if (wanted.bytes > region->second - offset) {
    fail("out-of-bounds", fmt::format("{} needs {} bytes, and its allocation has {} left", path,
                                      wanted.bytes, region->second - offset));
    return {};
  }
  if (wanted.address % alignment != 0) {
    fail("misaligned", fmt::format("{} is not at a multiple of {} bytes", path, alignment));
    return {};
  }
  place = "device";
  if (region->second > kLargestRegionKept) return device_.read_bytes(wanted);
  std::string& contents = contents_[region->first];
  if (contents.empty()) contents = device_.read_bytes({region->first, region->second});
  return contents.substr(offset, wanted.bytes);
}

template <class T, class Parent>
FactorWalk::Array<T> FactorWalk::follow(const T* pointer, std::size_t count, const char* type,
                                        const Parent& parent, const std::string& field) {
  Array<T> array{
      .node = static_cast<int>(graph_.nodes.size()),
      .path = parent.path + (field.starts_with('[') || field.empty() ? "" : ".") + field};
  std::string place = "null";
  if (count > 0) {
    const Region region{reinterpret_cast<Address>(pointer), count * sizeof(T)};
    array.elements = values_from<T>(fetch(region, alignof(T), array.path, place));
  }
  const std::string label = std::is_class_v<T> ? type : fmt::format("{}[{}]", type, count);
  graph_.nodes.push_back({label, place, parent.node, field});
  return array;
}

template <class T>
void FactorWalk::compare(const std::string& path, const std::vector<T>& got,
                         const std::vector<T>& wanted) {
  if (got == wanted) return;
  try {
    expect_equal(path, got, wanted);
  } catch (const CaseFailure& failure) {
    fail(failure.topic, failure.what());
  }
}

void FactorWalk::compare_matrix(const Array<Factor>& factor, const FactorValue& wanted) {
  const auto found = follow(factor.elements[0].matrix, 1, "Matrix", factor, "matrix");
  if (found.elements.empty()) return;
  const Matrix& matrix = found.elements[0];
  const FactorShape& shape = wanted.shape;
  compare<int>(found.path + ".rows", {matrix.rows}, {shape.rows});
  compare<int>(found.path + ".columns", {matrix.columns}, {shape.columns});
  // A copy may drop the padding, if it says so.
  if (matrix.row_stride < shape.columns) {
    return compare<int>(found.path + ".row_stride", {matrix.row_stride}, {shape.row_stride});
  }
  const std::size_t stride = matrix.row_stride;
  const std::size_t used =
      shape.rows == 0 || shape.columns == 0 ? 0 : (shape.rows - 1) * stride + shape.columns;
  const auto data = follow(matrix.data, used, "double", found, "data");
  for (int row = 0; row < shape.rows && !data.elements.empty(); ++row) {
    const auto got = data.elements.begin() + row * stride;
    const auto expected = wanted.data.begin() + static_cast<std::size_t>(row) * shape.row_stride;
    if (std::equal(got, got + shape.columns, expected)) continue;
    compare<double>(fmt::format("{} row {}", data.path, row), {got, got + shape.columns},
                    {expected, expected + shape.columns});
  }
}

void FactorWalk::compare_keys(const Array<Factor>& factor, const FactorValue& wanted) {
  const Factor& found = factor.elements[0];
  const std::size_t count = wanted.variables.size();
  compare<int>(factor.path + ".variable_count", {found.variable_count}, {static_cast<int>(count)});
  const auto variables = follow(found.variables, count, "int", factor, "variables");
  compare(variables.path, variables.elements, wanted.variables);
  const auto key_counts = follow(found.key_counts, count, "int", factor, "key_counts");
  compare(key_counts.path, key_counts.elements, wanted.shape.key_counts);
  const auto keys = follow<int*>(found.keys, count, "int*", factor, "keys");
  for (std::size_t v = 0; v < keys.elements.size(); ++v) {
    const auto list =
        follow(keys.elements[v], wanted.keys[v].size(), "int", keys, fmt::format("[{}]", v));
    compare(list.path, list.elements, wanted.keys[v]);
  }
}

void FactorWalk::expect_factor(Address address, const FactorValue& wanted,
                               const std::string& name) {
  graph_ = {};
  first_failure_.reset();
  const Array<char> nothing{.node = -1, .path = name};
  const auto factor = follow(reinterpret_cast<const Factor*>(address), 1, "Factor", nothing, "");
  if (!factor.elements.empty()) {
    compare_matrix(factor, wanted);
    compare_keys(factor, wanted);
  }
  if (first_failure_) throw CaseFailure(*first_failure_);
}

}  // namespace warplab
