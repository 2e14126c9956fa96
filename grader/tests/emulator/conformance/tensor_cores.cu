// wmma, mma and ldmatrix. Whole numbers make every sum exact; cards differ in how they round
// others.
#include <cuda_bf16.h>
#include <mma.h>

#include <string>

#include "common.cuh"

using namespace nvcuda;

constexpr int kSide = 32;

template <class T>
std::vector<T> small_numbers(size_t count) {
  std::vector<T> values;
  for (const int value : random_values<int>(count, std::is_unsigned_v<T> ? 0 : -6, 7))
    values.push_back(T(float(value)));
  return values;
}

// `held` gets each lane's part of the sums, which programs may change before they store them.
template <int M, int N, int K, class Element, class OrderA, class OrderB, class Stored, class Sum>
__global__ void multiply(const Stored* a, const Stored* b, const Sum* start, Sum* out, Sum* held) {
  wmma::fragment<wmma::matrix_a, M, N, K, Element, OrderA> left;
  wmma::fragment<wmma::matrix_b, M, N, K, Element, OrderB> right;
  wmma::fragment<wmma::accumulator, M, N, K, Sum> sums;
  constexpr bool kByRows = std::is_same_v<OrderA, wmma::row_major>;
  wmma::load_matrix_sync(left, a, kSide);
  wmma::load_matrix_sync(right, b, kSide);
  wmma::load_matrix_sync(sums, start, kSide, kByRows ? wmma::mem_row_major : wmma::mem_col_major);
  wmma::mma_sync(sums, left, right, sums);
  wmma::store_matrix_sync(out, sums, kSide, kByRows ? wmma::mem_col_major : wmma::mem_row_major);
  for (int i = 0; i < sums.num_elements; ++i) held[threadIdx.x * sums.num_elements + i] = sums.x[i];
}

template <int M, int N, int K, class Stored, class Sum, class Element = Stored>
void show_wmma(const std::string& name) {
  const Array a(small_numbers<Stored>(kSide * kSide)), b(small_numbers<Stored>(kSide * kSide));
  const Array start(small_numbers<Sum>(kSide * kSide));
  const Array<Sum> out(kSide * kSide, Sum(0.0f)), held(M * N);
  multiply<M, N, K, Element, wmma::row_major, wmma::col_major>
      <<<1, 32>>>(a.data(), b.data(), start.data(), out.data(), held.data());
  show((name + ", A by rows").c_str(), out);
  show((name + ", as the lanes hold it").c_str(), held);
  multiply<M, N, K, Element, wmma::col_major, wmma::row_major>
      <<<1, 32>>>(a.data(), b.data(), start.data(), out.data(), held.data());
  show((name + ", A by columns").c_str(), out);
}

template <int K, class Stored, class Element = Stored>
void show_rounded(const char* name) {
  const auto numbers = [] {
    const std::vector<float> values = random_values<float>(kSide * kSide, -1, 1);
    return std::vector<Stored>(values.begin(), values.end());
  };
  const Array a(numbers()), b(numbers());
  const Array<float> start(kSide * kSide, 0.1f), out(kSide * kSide, 0), held(16 * 16);
  multiply<16, 16, K, Element, wmma::row_major, wmma::row_major>
      <<<1, 32>>>(a.data(), b.data(), start.data(), out.data(), held.data());
  show_roughly(name, out);
}

// Each lane has four words of each operand, of which a shape uses the first.
template <class Product>
__global__ void multiply_registers(const uint4* a, const uint4* b, uint4* sums, Product product) {
  product(a[threadIdx.x], b[threadIdx.x], sums[threadIdx.x]);
}

template <class Stored, class Sum, class Product>
void show_mma(const char* name, Product product) {
  const Array a(small_numbers<Stored>(32 * 16 / sizeof(Stored)));
  const Array b(small_numbers<Stored>(32 * 16 / sizeof(Stored)));
  const Array sums(small_numbers<Sum>(32 * 16 / sizeof(Sum)));
  multiply_registers<<<1, 32>>>((uint4*)a.data(), (uint4*)b.data(), (uint4*)sums.data(), product);
  show(name, sums);
}

#define SHOW_MMA(Stored, Sum, form, sums, left, right)                               \
  show_mma<Stored, Sum>(form, [] __device__(uint4 a, uint4 b, uint4 & c) {           \
    asm("mma.sync.aligned." form " {" sums "}, {" left "}, {" right "}, {" sums "};" \
        : "+r"(c.x), "+r"(c.y), "+r"(c.z), "+r"(c.w)                                 \
        : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "r"(b.x), "r"(b.y));               \
  })
#define C2 "%0, %1"
#define C4 "%0, %1, %2, %3"
#define A2 "%4, %5"
#define A4 "%4, %5, %6, %7"
#define B2 "%8, %9"

void show_mma_forms() {
  using bfloat = __nv_bfloat16;
  SHOW_MMA(half, float, "m16n8k16.row.col.f32.f16.f16.f32", C4, A4, B2);
  SHOW_MMA(half, half, "m16n8k16.row.col.f16.f16.f16.f16", C2, A4, B2);
  SHOW_MMA(half, float, "m16n8k8.row.col.f32.f16.f16.f32", C4, A2, "%8");
  SHOW_MMA(half, half, "m16n8k8.row.col.f16.f16.f16.f16", C2, A2, "%8");
  SHOW_MMA(bfloat, float, "m16n8k16.row.col.f32.bf16.bf16.f32", C4, A4, B2);
  SHOW_MMA(bfloat, float, "m16n8k8.row.col.f32.bf16.bf16.f32", C4, A2, "%8");
  SHOW_MMA(float, float, "m16n8k8.row.col.f32.tf32.tf32.f32", C4, A4, B2);
  SHOW_MMA(float, float, "m16n8k4.row.col.f32.tf32.tf32.f32", C4, A2, "%8");
  SHOW_MMA(int8_t, int, "m16n8k32.row.col.s32.s8.s8.s32", C4, A4, B2);
  SHOW_MMA(uint8_t, int, "m16n8k16.row.col.satfinite.s32.u8.u8.s32", C4, A2, "%8");
  SHOW_MMA(int8_t, int, "m8n8k16.row.col.s32.s8.s8.s32", C2, "%4", "%8");
}

#define LOAD_MATRICES(form, results)                                                 \
  words = {};                                                                        \
  asm volatile("ldmatrix.sync.aligned.m8n8." form ".shared.b16 {" results "}, [%4];" \
               : "+r"(words.x), "+r"(words.y), "+r"(words.z), "+r"(words.w)          \
               : "r"(row));                                                          \
  *out = words;                                                                      \
  out += 32

__global__ void load_matrices(uint4* out) {
  __shared__ __align__(16) unsigned short tile[32][24];
  for (int i = 0; i < 24; ++i) tile[threadIdx.x][i] = 100 * threadIdx.x + i;
  __syncwarp();
  const unsigned row = __cvta_generic_to_shared(&tile[threadIdx.x * 5 % 32][threadIdx.x % 3 * 8]);
  uint4 words;
  out += threadIdx.x;
  LOAD_MATRICES("x1", "%0");
  LOAD_MATRICES("x2", C2);
  LOAD_MATRICES("x4", C4);
  LOAD_MATRICES("x1.trans", "%0");
  LOAD_MATRICES("x2.trans", C2);
  LOAD_MATRICES("x4.trans", C4);
}

int main() {
  show_wmma<16, 16, 16, half, float>("halves");
  show_wmma<16, 16, 16, half, half>("half sums");
  show_wmma<32, 8, 16, half, float>("tall");
  show_wmma<8, 32, 16, half, float>("wide");
  show_wmma<8, 32, 16, __nv_bfloat16, float>("wide bfloats");
  show_wmma<16, 16, 16, signed char, int>("bytes");
  show_wmma<32, 8, 16, unsigned char, int>("tall bytes");
  show_wmma<8, 32, 16, signed char, int>("wide bytes");
  show_wmma<8, 32, 16, half, half>("wide half sums");
  show_wmma<16, 16, 8, float, float, wmma::precision::tf32>("tf32");
  show_wmma<8, 8, 4, double, double>("doubles");
  show_rounded<16, half>("fractions in halves");
  show_rounded<16, __nv_bfloat16>("fractions in bfloats");
  show_rounded<8, float, wmma::precision::tf32>("fractions cut to tf32");
  show_mma_forms();
  const Array<unsigned> words(6 * 32 * 4);
  load_matrices<<<1, 32>>>((uint4*)words.data());
  show("ldmatrix", words);
}
