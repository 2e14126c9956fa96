// Factors as values, and as graphs of pointers in the worker's host memory.
#pragma once

#include <vector>

#include "deep_copy.cuh"
#include "harness/device.hpp"

namespace warplab {

struct FactorShape {
  int rows = 0;
  int columns = 0;
  int row_stride = 0;
  std::vector<int> key_counts;  // one for each variable
};

struct FactorValue {
  FactorShape shape;
  std::vector<double> data;  // padding included
  std::vector<int> variables;
  std::vector<std::vector<int>> keys;
};

// Small, often padded or ragged, and now and then empty in some part.
std::vector<FactorShape> random_shapes(Random& random, std::size_t count);
std::vector<FactorValue> random_factors(Random& random, const std::vector<FactorShape>& shapes);

// The objects lie in turn in two separate buffers, so no single copy can take them all.
class HostFactors {
 public:
  enum class Use : std::uint8_t { kRead, kWritten };

  HostFactors(Device& device, const std::vector<FactorValue>& values, Use use = Use::kRead);

  // New contents of the same shapes.
  void store(Device& device, const std::vector<FactorValue>& values);

  const Buffer<Factor>& root() const { return root_; }
  const std::vector<Region>& objects() const { return objects_; }
  std::vector<Region> regions() const;

 private:
  using Images = std::array<std::vector<char>, 2>;

  Images lay_out(const std::vector<FactorValue>& values);

  std::array<Buffer<char>, 2> buffers_;
  Buffer<Factor> root_;
  std::vector<Region> objects_;
};

}  // namespace warplab
