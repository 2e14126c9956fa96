// Offsets are stored first, and a list says which to turn into addresses.
#include <cstring>
#include <vector>

#include "deep_copy.cuh"

#include <cstddef>
#include <string>

static size_t append(std::string& bytes, const void* from, size_t size) {
  size_t at = bytes.size();
  if (size) bytes.append((const char*)from, size);
  bytes.resize((bytes.size() + 7) / 8 * 8);
  return at;
}

Factor* upload_factors(const Factor* host, size_t count) {
  if (count == 0) return nullptr;
  std::string bytes;
  std::vector<std::pair<size_t, size_t>> links;
  append(bytes, host, count * sizeof(Factor));
  for (size_t i = 0; i < count; i++) {
    const Factor& f = host[i];
    size_t own = i * sizeof(Factor), n = f.variable_count;
    size_t matrix = append(bytes, f.matrix, sizeof(Matrix)), keys = append(bytes, f.keys, 8 * n);
    links.push_back({own + offsetof(Factor, matrix), matrix});
    links.push_back({own + offsetof(Factor, keys), keys});
    links.push_back({matrix + offsetof(Matrix, data),
                     append(bytes, f.matrix->data, 8ull * f.matrix->rows * f.matrix->row_stride)});
    links.push_back({own + offsetof(Factor, variables), append(bytes, f.variables, 4 * n)});
    links.push_back({own + offsetof(Factor, key_counts), append(bytes, f.key_counts, 4 * n)});
    for (size_t v = 0; v < n; v++)
      links.push_back({keys + 8 * v, append(bytes, f.keys[v], 4ull * f.key_counts[v])});
  }
  char* device;
  check_cuda(cudaMalloc(&device, bytes.size()));
  for (auto [place, target] : links) *(char**)&bytes[place] = device + target;
  check_cuda(cudaMemcpy(device, bytes.data(), bytes.size(), cudaMemcpyHostToDevice));
  return (Factor*)device;
}

void free_factors(Factor* device, size_t) { check_cuda(cudaFree(device)); }
