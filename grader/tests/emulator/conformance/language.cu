// C++ in device code: every state space, calls of every kind, the heap and printf.
#include <cassert>
#include <cstring>

#include "common.cuh"

// Each kernel runs as 2 blocks of 48 threads, and turns data[thread] into its result.
using Kernel = void(int*);
#define MINE data[global_index()]

struct Mixed {
  char tag;
  double weight;
  short counts[5];
  unsigned low : 3, high : 9;
};

__device__ int primes[8] = {2, 3, 5, 7, 11};
__device__ int* third_prime = &primes[2];
__device__ const char* words[] = {"zero", "one", "two"};
__device__ Mixed sample = {'x', -2.5, {1, 2, 3, 4, -5}, 6, 300};
__constant__ double weights[2][3] = {{0.5, -1, 1e10}, {3}};
__constant__ char alphabet[] = "abcdefghij";
__managed__ int visits = 40;

__global__ void symbols(int* data) {
  static __device__ int calls = 9;
  MINE = primes[MINE % 8] + *third_prime + words[MINE % 3][1] + sample.counts[MINE % 5] +
         sample.high + int(weights[threadIdx.x % 2][1] * sample.weight) + alphabet[MINE % 11] +
         calls;
  atomicAdd(&visits, 1);
}

__device__ __noinline__ Mixed changed(Mixed value, signed char by, bool twice) {
  value.counts[by & 3] += twice ? 2 * by : by;
  value.weight *= by;
  value.low += 3;
  return value;
}

__global__ void by_value(int* data, char first, Mixed mixed, float2 pair, bool flag, short last) {
  mixed.counts[threadIdx.x % 5] = MINE;
  const Mixed result = changed(mixed, MINE, flag);
  MINE = result.counts[1] + result.weight + result.low + result.tag + first + pair.y + last;
}

__device__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

__device__ void quicksort(int* keys, int low, int high) {
  if (low >= high) return;
  int split = low;
  for (int i = low; i <= high; ++i) {
    if (keys[i] > keys[high]) continue;
    const int moved = keys[i];
    keys[i] = keys[split];
    keys[split++] = moved;
  }
  quicksort(keys, low, split - 2);
  quicksort(keys, split, high);
}

__global__ void recursion(int* data) {
  int keys[7];
  for (int i = 0; i < 7; ++i) keys[i] = MINE * (i + 3) % 17;
  quicksort(keys, 0, 6);
  MINE = fibonacci(MINE % 11) + 100 * keys[MINE % 7];
}

__device__ int twice(int x) { return 2 * x; }
__device__ int squared(int x) { return x * x; }
__device__ int (*operations[])(int) = {twice, squared, fibonacci};

__global__ void function_pointers(int* data) { MINE = operations[MINE % 3](MINE % 10); }

__global__ void chosen_by_host(int* data, int (*operation)(int)) { MINE = operation(MINE); }

template <class Function>
__global__ void apply(int* data, Function function) {
  MINE = function(MINE);
}

struct Shape {
  __device__ virtual ~Shape() {}
  __device__ virtual int area() const = 0;
};

struct Square : Shape {
  __device__ explicit Square(int side) : side(side) {}
  __device__ int area() const override { return side * side; }
  int side;
};

struct Point : Shape {
  __device__ int area() const override { return -1; }
};

__global__ void virtual_calls(int* data) {
  Shape* shape = MINE % 2 ? (Shape*)new Square(MINE) : new Point;
  MINE = shape->area();
  delete shape;
}

__global__ void jump_table(int* data) {
  int value = MINE;
  for (int round = 0; round < 5; ++round) {
    switch (value % 12) {
      case 0:
        value += 17;
        break;
      case 1:
        value *= 3;
        [[fallthrough]];
      case 2:
        value ^= 0x55;
        break;
      case 3:
        value = value / 7 + 1;
        break;
      case 4:
        value = __brev(value) >> 22;
        break;
      case 5:
        continue;
      case 6:
        value = value % 91 + primes[round];
        break;
      case 7:
        value <<= 2;
        break;
      case 8:
        value = __popc(value) + __clz(value);
        break;
      case 9:
        goto done;
      default:
        value += round;
    }
  }
done:
  MINE = value;
}

__device__ __noinline__ void add_to(int* anywhere, const int* amount) { *anywhere += *amount; }

__global__ void generic_pointers(int* data) {
  __shared__ int in_shared[48];
  int in_local[3] = {1, 2, 3};
  in_shared[threadIdx.x] = 50;
  int* places[] = {&MINE, &in_shared[threadIdx.x], &in_local[MINE % 3]};
  int* place = places[threadIdx.x % 3];
  add_to(place, &primes[1]);
  MINE = *place + 1000 * (__isGlobal(place) + 2 * __isShared(place) + 4 * __isLocal(place));
}

__global__ void carved_shared(int* data) {
  extern __shared__ double pool[];
  short* shorts = (short*)(pool + 48);
  char* bytes = (char*)(shorts + 48);
  pool[threadIdx.x] = shorts[threadIdx.x] = bytes[threadIdx.x] = MINE;
  __syncthreads();
  const char4 four = ((char4*)bytes)[threadIdx.x / 4];
  MINE = pool[47 - threadIdx.x] + ((short2*)shorts)[threadIdx.x / 2].y + four.x * four.w;
}

__global__ void wide_integers(int* data) {
  const unsigned __int128 big = (unsigned __int128)(0x9e3779b97f4a7c15 * MINE) * 0xfedcba9876543211;
  const long long negative = -1234567891011LL * MINE;
  MINE = int(big >> 70) ^ int(big % 1000003) ^ int(negative / (MINE + 7)) ^ int(negative % 1001);
}

__global__ void heap(int* data) {
  const int bytes = 4 + MINE % 40;
  char* text = (char*)malloc(bytes);
  assert(text != nullptr);
  memset(text, MINE, bytes);
  memcpy(text + 1, words[MINE % 3], 3);
  memcpy(&MINE, text + bytes % 3 % (bytes - 3), sizeof(int));
  free(text);
}

__global__ void formats(float zero) {
  printf("%d %5i|%-5u|%05x %#X %o %c %% %hd %+d\n", -3, 42, 7u, 255, 255, 8, 'z', (short)-2, 5);
  printf("%ld %lld %llu %lx\n", -1L << 40, 1LL << 62, ~0ULL, 0xabcdef0123L);
  printf("%f %.2f %10.3e %g %G %a %lf\n", 1.5f, 2.675, 12345.678, 1e-5, 1e20, 0.75, -0.0);
  printf("%s|%8s|%-8s|%.2s|%p\n", "text", words[1], alphabet + 6, words[0], (void*)0x10);
  printf("%f %f %f %f\n", 1 / zero, zero / zero, sqrtf(zero - 1), double(zero) / double(zero));
  printf("%d %d %u\n", int(1 / zero), int(zero / zero), unsigned(zero - 5));
  printf("returns %d\n", printf("%d %d ", 1, 2));
  printf("no newline, ");
}

__global__ void greet() {
  printf("thread (%d, %d)\n", threadIdx.x, threadIdx.y);
  if (threadIdx.x == 1) printf("again %d\n", threadIdx.y);
}

void run(const char* name, auto launch) {
  Array<int> data(random_values<int>(96, 0, 1000));
  launch(data.data());
  show(name, data);
}

#define RUN(kernel, ...) \
  run(#kernel, [&](int* data) { kernel<<<2, 48, 48 * 11>>>(data, ##__VA_ARGS__); })

int main() {
  CHECK(cudaDeviceSetLimit(cudaLimitStackSize, 8192));
  visits += 2;
  RUN(symbols);
  std::printf("managed: %d\n", visits);
  RUN(by_value, -3, Mixed{'a', 1.25, {9, 8, 7, 6, 5}, 7, 1}, float2{1, 2}, true, -300);
  RUN(recursion), RUN(function_pointers), RUN(virtual_calls), RUN(jump_table);
  RUN(generic_pointers), RUN(carved_shared), RUN(wide_integers), RUN(heap);
  int (*operation)(int) = nullptr;
  CHECK(cudaMemcpyFromSymbol(&operation, operations, sizeof operation, sizeof operation));
  RUN(chosen_by_host, operation);
  const int offset = 11;
  const auto lambda = [=] __device__(int x) { return x % 10 + offset; };
  RUN(apply, lambda);

  formats<<<1, 1>>>(0);
  std::printf("the host prints first\n");
  finish();
  greet<<<1, dim3(3, 2)>>>();
  finish();
}
