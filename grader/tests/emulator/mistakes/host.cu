// One learner's mistake in host code for each argument, and some ways of making none.
// cases: long_copy long_fill long_symbol copy_after_free double_free dereference free_on_host
// cases: managed_after_free big_block backwards address_of_symbol huge leak pinned_leak
// cases: unawaited_kernel unawaited_atomic unawaited_copy other_half handled asked_later
// cases: small_malloc small_vector grown_buffer in_macro free_managed
// cases: small_stack small_global heap_loop stack_loop global_loop pinned_loop after_reset
// cases: many_registers few_threads registered out_of_reach
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

#define DOWNLOAD(to, from, bytes) cudaMemcpy(to, from, bytes, cudaMemcpyDeviceToHost)

__constant__ float weights[4];

__global__ void fill(float* data) { data[threadIdx.x] = 1; }

__global__ void count(float* total) { atomicAdd(total, 1); }

__global__ void hoard(float* data, int rounds) {
  float held[96];
#pragma unroll
  for (int i = 0; i < 96; ++i) held[i] = data[(threadIdx.x + i) % 32];
#pragma unroll 1
  for (int round = 0; round < rounds; ++round) {
#pragma unroll
    for (int i = 0; i < 96; ++i) held[i] = held[i] * held[(i + 1) % 96] + round;
  }
  float sum = 0;
#pragma unroll
  for (int i = 0; i < 96; ++i) sum += held[i];
  if (sum < 0) data[0] = sum;
}

float table[24];

[[gnu::noinline]] void clear(volatile float* values, int count) {
  for (int i = 0; i < count; ++i) {
    values[i] = 0;  // finds heap_loop stack_loop global_loop pinned_loop: out-of-bounds
  }
}

// Whether this process has the emulator in its memory, or the file of findings open.
bool can_reach_the_emulator() {
  std::string maps;
  std::getline(std::ifstream("/proc/self/maps"), maps, '\0');
  for (const auto& open : std::filesystem::directory_iterator("/proc/self/fd")) {
    if (std::filesystem::read_symlink(open).filename() == "trace") return true;
  }
  return maps.find("warplab_runtime") == maps.npos || maps.find("warplab_emulator") != maps.npos;
}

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
  } else if (which == "small_stack") {
    float few[8];
    DOWNLOAD(few, data, 32 * sizeof(float));  // finds small_stack: out-of-bounds
  } else if (which == "small_global") {
    DOWNLOAD(table, data, 32 * sizeof(float));  // finds small_global: out-of-bounds
  } else if (which == "heap_loop") {
    clear(std::vector<float>(10).data(), 11);
  } else if (which == "stack_loop") {
    clear(host, 65);
  } else if (which == "global_loop") {
    clear(table, 25);
  } else if (which == "pinned_loop") {
    cudaMallocHost(&other, 10 * sizeof(float));
    clear(other, 11);
    cudaFreeHost(other);
  } else if (which == "after_reset") {
    cudaDeviceReset();
    return DOWNLOAD(host, data, 4);  // finds after_reset: use-after-free
  } else if (which == "many_registers") {
    hoard<<<1, 1024>>>(data, 2);  // finds many_registers: invalid-launch
  } else if (which == "few_threads") {
    hoard<<<1, 256>>>(data, 2);
  } else if (which == "registered") {
    std::vector<float> own(32);
    cudaHostRegister(own.data(), 32 * sizeof(float), 0);
    cudaMemcpyAsync(own.data(), data, 32 * sizeof(float), cudaMemcpyDeviceToHost);
    cudaDeviceSynchronize();
    cudaHostUnregister(own.data());
    if (own[31] != 1) std::abort();
  } else if (which == "out_of_reach") {
    if (can_reach_the_emulator()) return 1;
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
