// cases: unset_array destroyed past_surface written_too
#include <string>

#include "../conformance/common.cuh"

constexpr int kSide = 8;

cudaTextureObject_t texture_of(cudaResourceDesc resource) {
  const cudaTextureDesc reading{};
  cudaTextureObject_t texture;
  CHECK(cudaCreateTextureObject(&texture, &resource, &reading, nullptr));
  return texture;
}

__global__ void clear_row(cudaSurfaceObject_t surface) {
  surf2Dwrite(0.0f, surface, threadIdx.x * sizeof(float), 0);  // finds past_surface: out-of-bounds
}

__global__ void read_next(cudaTextureObject_t texture, float* out) {
  out[threadIdx.x] = 1 + tex1Dfetch<float>(texture, threadIdx.x ^ 32);  // finds written_too: race
}

__global__ void read_unset(cudaTextureObject_t texture, float* out) {
  out[0] = 2 * tex2D<float>(texture, 1, 1);  // finds unset_array: uninitialized
}

__global__ void read_gone(cudaTextureObject_t texture, float* out) {
  out[0] = tex2D<float>(texture, 1, 1);  // finds destroyed: use-after-free
}

int main(int, char** argv) {
  const std::string which = argv[1];
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaResourceDesc plane{cudaResourceTypeArray};
  CHECK(cudaMallocArray(&plane.res.array.array, &format, kSide, kSide, cudaArraySurfaceLoadStore));
  const cudaTextureObject_t texture = texture_of(plane);
  cudaSurfaceObject_t surface;
  CHECK(cudaCreateSurfaceObject(&surface, &plane));
  const Array<float> out(64, 0);
  cudaResourceDesc over_out{cudaResourceTypeLinear};
  over_out.res.linear = {out.data(), format, 64 * sizeof(float)};
  if (which == "unset_array") read_unset<<<1, 1>>>(texture, out);
  CHECK(cudaDestroyTextureObject(texture));
  if (which == "destroyed") read_gone<<<1, 1>>>(texture, out);
  if (which == "past_surface") clear_row<<<1, kSide + 1>>>(surface);
  if (which == "written_too") read_next<<<1, 64>>>(texture_of(over_out), out);
  CHECK(cudaFreeArray(plane.res.array.array));
}
