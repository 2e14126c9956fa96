// The matrices hold small integers, so every sum is exact in any order.
// cases: right unset_sums past_matrix no_barrier
#include <cuda_bf16.h>
#include <mma.h>

#include "expect.cuh"

using namespace nvcuda;

constexpr int kSide = 32;

__host__ __device__ int a_at(int row, int k) { return (row * 5 + k * 3) % 7; }
__host__ __device__ int b_at(int k, int column) { return (k * k + column * 2) % 5; }

int product_at(int row, int column, int depth) {
  int sum = 0;
  for (int k = 0; k < depth; ++k) sum += a_at(row, k) * b_at(k, column);
  return sum;
}

template <class T, class At>
std::vector<T> matrix(bool by_rows, At at) {
  std::vector<T> values;
  for (int i = 0; i < kSide * kSide; ++i)
    values.push_back(T(float(by_rows ? at(i / kSide, i % kSide) : at(i % kSide, i / kSide))));
  return values;
}

// out = A × B + out, where out is read by rows and written by columns.
template <int M, int N, int K, class Element, class Stored, class Sum, class OrderA, class OrderB>
__global__ void multiply(const Stored* a, const Stored* b, const Sum* start, Sum* out) {
  wmma::fragment<wmma::matrix_a, M, N, K, Element, OrderA> left;
  wmma::fragment<wmma::matrix_b, M, N, K, Element, OrderB> right;
  wmma::fragment<wmma::accumulator, M, N, K, Sum> sums;
  wmma::load_matrix_sync(left, a, kSide);  // finds past_matrix: out-of-bounds
  wmma::load_matrix_sync(right, b, kSide);
  wmma::load_matrix_sync(sums, start, kSide, wmma::mem_row_major);
  wmma::mma_sync(sums, left, right, sums);
  wmma::store_matrix_sync(out, sums, kSide, wmma::mem_col_major);
}

template <int M, int N, int K, class Element, class Stored, class Sum, class OrderA, class OrderB>
void check_orders(const char* what, int shift = 0) {
  const Array<Stored> a(matrix<Stored>(std::is_same_v<OrderA, wmma::row_major>, a_at));
  const Array<Stored> b(matrix<Stored>(std::is_same_v<OrderB, wmma::row_major>, b_at));
  const Array<Sum> start(matrix<Sum>(true, [](int row, int column) { return row - column; }));
  const Array<Sum> out(kSide * kSide, Sum(0.0f));
  multiply<M, N, K, Element, Stored, Sum, OrderA, OrderB><<<1, 32>>>(a + shift, b, start, out);
  expect(what, out.download(), [](int i) {
    const int row = i % kSide, column = i / kSide;
    return row < M && column < N ? product_at(row, column, K) + row - column : 0;
  });
}

template <int M, int N, int K, class Stored, class Sum, class Element = Stored>
void check_wmma(const char* what) {
  check_orders<M, N, K, Element, Stored, Sum, wmma::row_major, wmma::col_major>(what);
  check_orders<M, N, K, Element, Stored, Sum, wmma::col_major, wmma::row_major>(what);
}

__device__ unsigned in_shared(const void* pointer) { return __cvta_generic_to_shared(pointer); }

// As tutorials write it: both matrices by rows, so B is loaded transposed.
__global__ void multiply_by_mma(float* out, bool waits) {
  __shared__ __align__(16) half a[16][16];
  __shared__ __align__(16) half b[16][8];
  for (int i = threadIdx.x; i < 256; i += blockDim.x) {
    a[i / 16][i % 16] = a_at(i / 16, i % 16);           // finds no_barrier: race
    if (i < 128) b[i / 8][i % 8] = b_at(i / 8, i % 8);  // finds no_barrier: race
  }
  if (waits) __syncthreads();
  if (threadIdx.x < 32) return;
  const int lane = threadIdx.x % 32;
  unsigned left[4], right[2];
  float sums[4] = {};
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(left[0]), "=r"(left[1]), "=r"(left[2]), "=r"(left[3])
               : "r"(in_shared(&a[lane % 16][lane / 16 * 8])));
  asm volatile("ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16 {%0, %1}, [%2];"
               : "=r"(right[0]), "=r"(right[1])
               : "r"(in_shared(b[lane % 16])));
  asm volatile(
      "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, "
      "{%8, %9}, {%0, %1, %2, %3};"
      : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
      : "r"(left[0]), "r"(left[1]), "r"(left[2]), "r"(left[3]), "r"(right[0]), "r"(right[1]));
  for (int i = 0; i < 4; ++i) out[(lane / 4 + i / 2 * 8) * 8 + lane % 4 * 2 + i % 2] = sums[i];
}

// The registers are filled by the formulas of the PTX manual.
__global__ void multiply_tensor_floats(float* out) {
  const int group = threadIdx.x / 4, place = threadIdx.x % 4;
  const auto a = [&](int down, int right) {
    return __float_as_uint(wmma::__float_to_tf32(a_at(group + down, place + right)));
  };
  const auto b = [&](int down) { return __float_as_uint(b_at(place + down, group)); };
  float sums[4] = {};
  asm volatile(
      "mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, "
      "{%8, %9}, {%0, %1, %2, %3};"
      : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
      : "r"(a(0, 0)), "r"(a(8, 0)), "r"(a(0, 4)), "r"(a(8, 4)), "r"(b(0)), "r"(b(4)));
  for (int i = 0; i < 4; ++i) out[(group + i / 2 * 8) * 8 + place * 2 + i % 2] = sums[i];
}

__global__ void forget_to_fill(const half* a, float* out) {
  wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> left;
  wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::col_major> right;
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> sums;
  wmma::load_matrix_sync(left, a, 16);
  wmma::load_matrix_sync(right, a, 16);
  wmma::mma_sync(sums, left, right, sums);  // finds unset_sums: uninitialized
  wmma::store_matrix_sync(out, sums, 16, wmma::mem_row_major);
}

int main(int, char** argv) {
  const std::string which = argv[1];
  const Array<float> out(256, 0);
  const auto first_rows = [&] {
    std::vector<float> values = out.download();
    values.resize(16 * 8);
    return values;
  };
  if (which == "unset_sums") forget_to_fill<<<1, 32>>>(Array<half>(256, 1), out);
  if (which == "no_barrier") multiply_by_mma<<<1, 64>>>(out, false);
  if (which == "past_matrix")
    check_orders<16, 16, 16, half, half, float, wmma::row_major, wmma::col_major>("", 17 * kSide);
  if (which != "right") return 0;
  check_wmma<16, 16, 16, half, float>("halves");
  check_wmma<16, 16, 16, half, half>("half sums");
  check_wmma<32, 8, 16, half, float>("tall");
  check_wmma<8, 32, 16, __nv_bfloat16, float>("wide");
  check_wmma<16, 16, 16, signed char, int>("bytes");
  check_wmma<32, 8, 16, unsigned char, int>("tall bytes");
  check_wmma<16, 16, 8, float, float, wmma::precision::tf32>("tf32");
  check_wmma<8, 8, 4, double, double>("doubles");
  multiply_by_mma<<<1, 64>>>(out, true);
  expect("mma", first_rows(), [](int i) { return product_at(i / 8, i % 8, 16); });
  multiply_tensor_floats<<<1, 32>>>(out);
  expect("mma of tf32", first_rows(), [](int i) { return product_at(i / 8, i % 8, 8); });
}
