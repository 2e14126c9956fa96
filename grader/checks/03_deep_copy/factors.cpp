#include "factors.hpp"

namespace warplab {

std::vector<FactorShape> random_shapes(Random& random, std::size_t count) {
  const auto up_to = [&](int least, int most) {
    return static_cast<int>(random.between(least, most));
  };
  std::vector<FactorShape> shapes(count);
  for (FactorShape& shape : shapes) {
    shape.rows = up_to(0, 15) == 0 ? 0 : up_to(1, 4);
    shape.columns = up_to(1, 4);
    shape.row_stride = shape.columns + up_to(0, 1);
    shape.key_counts.resize(up_to(0, 15) == 0 ? 0 : up_to(1, 3));
    for (int& keys : shape.key_counts) keys = up_to(0, 5);
  }
  return shapes;
}

std::vector<FactorValue> random_factors(Random& random, const std::vector<FactorShape>& shapes) {
  std::vector<FactorValue> factors;
  factors.reserve(shapes.size());
  for (const FactorShape& shape : shapes) {
    FactorValue& factor = factors.emplace_back();
    factor.shape = shape;
    factor.data = random.values<double>(static_cast<std::size_t>(shape.rows) * shape.row_stride);
    factor.variables = random.integers(shape.key_counts.size());
    for (const int count : shape.key_counts) factor.keys.push_back(random.integers(count));
  }
  return factors;
}

HostFactors::HostFactors(Device& device, const std::vector<FactorValue>& values, Use use) {
  const Images sizes = lay_out(values);
  for (std::size_t i = 0; i < buffers_.size(); ++i) {
    const char* name = "the host's factor";
    buffers_[i] = use == Use::kRead ? device.input(name, sizes[i], {.host = true})
                                    : device.updated(name, sizes[i], {.host = true});
  }
  store(device, values);
}

void HostFactors::store(Device& device, const std::vector<FactorValue>& values) {
  const Images images = lay_out(values);
  for (std::size_t i = 0; i < buffers_.size(); ++i) device.write(buffers_[i], images[i]);
}

std::vector<Region> HostFactors::regions() const {
  return {{buffers_[0].address, buffers_[0].size}, {buffers_[1].address, buffers_[1].size}};
}

HostFactors::Images HostFactors::lay_out(const std::vector<FactorValue>& values) {
  Images images;
  objects_.clear();
  const auto put = [&]<class T>(const std::vector<T>& elements) -> T* {
    if (elements.empty()) return nullptr;
    const std::size_t side = objects_.size() % 2;
    const std::string_view bytes = bytes_of(elements);
    objects_.push_back({buffers_[side].address + images[side].size(), bytes.size()});
    images[side].insert(images[side].end(), bytes.begin(), bytes.end());
    images[side].resize((images[side].size() + 15) / 16 * 16);
    return reinterpret_cast<T*>(objects_.back().address);
  };
  std::vector<Factor> factors;
  factors.reserve(values.size());
  for (const FactorValue& value : values) {
    const FactorShape& shape = value.shape;
    std::vector<int*> keys;
    keys.reserve(value.keys.size());
    for (const std::vector<int>& list : value.keys) keys.push_back(put(list));
    const Matrix matrix{shape.rows, shape.columns, shape.row_stride, put(value.data)};
    factors.push_back({put(std::vector{matrix}), static_cast<int>(keys.size()),
                       put(value.variables), put(shape.key_counts), put(keys)});
  }
  root_ = {reinterpret_cast<Address>(put(factors)), factors.size(), "host"};
  return images;
}

}  // namespace warplab
