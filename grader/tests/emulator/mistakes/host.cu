// One learner's mistake in host code for each argument, and some ways of making none.
// cases: long_copy long_fill long_symbol copy_after_free double_free dereference free_on_host
// cases: managed_after_free big_block backwards address_of_symbol huge leak pinned_leak
// cases: unawaited_kernel unawaited_atomic unawaited_copy other_half handled asked_later
// cases: small_malloc small_vector grown_buffer in_macro free_managed
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

#define DOWNLOAD(to, from, bytes) cudaMemcpy(to, from, bytes, cudaMemcpyDeviceToHost)

__constant__ float weights[4];

__global__ void fill(float* data) { data[threadIdx.x] = 1; }

__global__ void count(float* total) { atomicAdd(total, 1); }

struct Row {
  Row() {
    cudaMalloc(&cells, 16);  // finds leak: leak
  }
  float* cells;
};

int main(int, char** argv) {
  const std::string which = argv[1];
  float host[64] = {}, *data, *other;
  cudaMalloc(&data, 32 * sizeof(float));
  fill<<<1, 32>>>(data);

  if (which == "long_copy") {
    cudaMemcpy(host, data, sizeof host, cudaMemcpyDeviceToHost);  // finds long_copy: out-of-bounds
  } else if (which == "long_fill") {
    cudaMemset(data + 1, 0, 32 * sizeof(float));  // finds long_fill: out-of-bounds
  } else if (which == "long_symbol") {
    cudaMemcpyToSymbol(weights, host, sizeof host);  // finds long_symbol: out-of-bounds
  } else if (which == "copy_after_free") {
    cudaMalloc(&other, 4);
    cudaFree(other);
    cudaMemcpy(host, other, 4, cudaMemcpyDeviceToHost);  // finds copy_after_free: use-after-free
  } else if (which == "double_free") {
    cudaFree(data);
  } else if (which == "dereference") {
    std::printf("%f\n", data[3]);  // finds dereference: host-pointer
  } else if (which == "free_on_host") {
    std::free(data);  // finds free_on_host: host-pointer
  } else if (which == "free_managed") {
    cudaMallocManaged(&other, 4);
    std::free(other);  // finds free_managed: host-pointer
  } else if (which == "managed_after_free") {
    cudaMallocManaged(&other, 4);
    cudaFree(other);
    std::printf("%f\n", *other);  // finds managed_after_free: use-after-free
  } else if (which == "big_block") {
    fill<<<1, 2048>>>(data);  // finds big_block: invalid-launch
  } else if (which == "backwards") {
    cudaMemcpy(host, data, 4, cudaMemcpyHostToDevice);  // finds backwards: api-error
  } else if (which == "address_of_symbol") {
    cudaMemcpyToSymbol(&weights, host, 4);  // finds address_of_symbol: api-error
  } else if (which == "huge") {
    cudaMalloc(&other, size_t{1} << 40);  // finds huge: api-error
  } else if (which == "leak") {
    const Row rows[3];
  } else if (which == "pinned_leak") {
    cudaMallocHost(&other, 4);  // finds pinned_leak: leak
  } else if (which == "unawaited_kernel" || which == "other_half") {
    cudaMallocManaged(&other, sizeof host);
    fill<<<1, 32>>>(other);
    other[which == "other_half" ? 32 : 31] += 1;  // finds unawaited_kernel: race
    cudaFree(other);
  } else if (which == "unawaited_atomic") {
    cudaMallocManaged(&other, 4);
    count<<<4, 32>>>(other);
    std::printf("%f\n", *other);  // finds unawaited_atomic: race
    cudaFree(other);
  } else if (which == "unawaited_copy") {
    cudaMallocHost(&other, 4);
    cudaMemcpyAsync(other, data, 4, cudaMemcpyDeviceToHost);
    std::printf("%f\n", *other);  // finds unawaited_copy: race
    cudaFreeHost(other);
  } else if (which == "small_malloc" || which == "grown_buffer") {
    void* buffer = std::malloc(32);
    if (which == "grown_buffer") buffer = std::realloc(buffer, 32 * sizeof(float));
    DOWNLOAD(buffer, data, 32 * sizeof(float));  // finds small_malloc: out-of-bounds
    std::free(buffer);
  } else if (which == "small_vector") {
    const std::vector<float> few(31);
    cudaMemcpy(data, few.data(), 128, cudaMemcpyDefault);  // finds small_vector: out-of-bounds
  } else if (which == "in_macro") {
    DOWNLOAD(data, host, 4);  // finds in_macro: api-error
  } else if (which == "handled") {
    if (cudaMalloc(&other, size_t{1} << 40) != cudaSuccess) std::puts("trying less");
  } else if (which == "asked_later") {
    cudaSetDevice(7);
    std::puts(cudaGetErrorString(cudaGetLastError()));
  }
  cudaFree(data);  // finds double_free: use-after-free
}
