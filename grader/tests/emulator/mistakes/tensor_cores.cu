// cases: unset_sums past_matrix no_barrier
#include <mma.h>

#include <string>

#include "../conformance/common.cuh"

using namespace nvcuda;

template <bool FillsSums>
__global__ void square(const half* a, float* out) {
  wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> left;
  wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::col_major> right;
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> sums;
  if (FillsSums) wmma::fill_fragment(sums, 0);
  wmma::load_matrix_sync(left, a, 16);      // finds past_matrix: out-of-bounds
  wmma::load_matrix_sync(right, a, 16);     // finds past_matrix: out-of-bounds
  wmma::mma_sync(sums, left, right, sums);  // finds unset_sums: uninitialized
  wmma::store_matrix_sync(out, sums, 16, wmma::mem_row_major);
}

__global__ void load_without_a_barrier(float* out) {
  __shared__ __align__(16) half tile[8][8];
  tile[threadIdx.x / 8][threadIdx.x % 8] = threadIdx.x;  // finds no_barrier: race
  if (threadIdx.x < 32) return;
  unsigned pair;
  asm volatile("ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%0}, [%1];"
               : "=r"(pair)
               : "r"(unsigned(__cvta_generic_to_shared(tile[threadIdx.x % 8]))));
  out[threadIdx.x] = pair;
}

int main(int, char** argv) {
  const std::string which = argv[1];
  const Array<half> matrix(256, 1);
  const Array<float> out(256, 0);
  if (which == "unset_sums") square<false><<<1, 32>>>(matrix, out);
  if (which == "past_matrix") square<true><<<1, 32>>>(matrix + 16, out);
  if (which == "no_barrier") load_without_a_barrier<<<1, 64>>>(out);
  finish();
}
