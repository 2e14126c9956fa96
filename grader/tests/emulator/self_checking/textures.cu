// cases: right unset_array destroyed past_surface written_too
#include <algorithm>

#include "expect.cuh"

constexpr int kWidth = 8;
constexpr int kHeight = 4;
constexpr int kDepth = 2;

float texel(int x, int y, int z = 0) { return float(x * x + 10 * y + 100 * z); }

cudaArray_t array_of_floats(int depth, unsigned flags = 0, bool filled = true) {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaArray_t array;
  CHECK(cudaMalloc3DArray(&array, &format, {kWidth, kHeight, size_t(depth)}, flags));
  std::vector<float> values;
  for (int i = 0; i < kWidth * kHeight * kDepth; ++i)
    values.push_back(texel(i % kWidth, i / kWidth % kHeight, i / kWidth / kHeight));
  cudaMemcpy3DParms copy{};
  copy.srcPtr = {values.data(), kWidth * sizeof(float), kWidth, kHeight};
  copy.dstArray = array;
  copy.extent = {kWidth, kHeight, size_t(std::max(depth, 1))};
  copy.kind = cudaMemcpyHostToDevice;
  if (filled) CHECK(cudaMemcpy3D(&copy));
  return array;
}

cudaResourceDesc resource_of(cudaArray_t array) {
  cudaResourceDesc resource{cudaResourceTypeArray};
  resource.res.array.array = array;
  return resource;
}

template <class T>
cudaResourceDesc resource_of(T* memory, size_t count) {
  cudaResourceDesc resource{cudaResourceTypeLinear};
  resource.res.linear = {memory, cudaCreateChannelDesc<T>(), count * sizeof(T)};
  return resource;
}

cudaTextureObject_t texture_of(cudaResourceDesc resource, cudaTextureDesc reading = {}) {
  cudaTextureObject_t texture;
  CHECK(cudaCreateTextureObject(&texture, &resource, &reading, nullptr));
  return texture;
}

template <class Fetch>
__global__ void fill(float* out, Fetch fetch) {
  out[threadIdx.x] = fetch(int(threadIdx.x));
}

template <class Fetch>
std::vector<float> fetched(Fetch fetch) {
  Array<float> out(32);
  fill<<<1, 32>>>(out, fetch);
  return out.download();
}

void check_edges(cudaArray_t array) {
  const auto along_row_1 = [&](cudaTextureAddressMode mode) {
    cudaTextureDesc reading{{mode, mode, mode}};
    reading.normalizedCoords = 1;
    const cudaTextureObject_t texture = texture_of(resource_of(array), reading);
    return fetched([=] __device__(int i) {
      return tex2D<float>(texture, (i - 15.5f) / kWidth, 1.5f / kHeight);
    });
  };
  expect("clamp", along_row_1(cudaAddressModeClamp),
         [](int i) { return texel(std::clamp(i - 16, 0, 7), 1); });
  expect("wrap", along_row_1(cudaAddressModeWrap), [](int i) { return texel(i % 8, 1); });
  expect("mirror", along_row_1(cudaAddressModeMirror),
         [](int i) { return texel(i / 8 % 2 == 0 ? i % 8 : 7 - i % 8, 1); });
  expect("border", along_row_1(cudaAddressModeBorder),
         [](int i) { return i / 8 == 2 ? texel(i % 8, 1) : 0; });
}

void check_volumes(cudaArray_t volume, cudaArray_t layers) {
  cudaTextureDesc reading{{cudaAddressModeClamp, cudaAddressModeClamp, cudaAddressModeClamp},
                          cudaFilterModeLinear};
  const cudaTextureObject_t smooth = texture_of(resource_of(volume), reading);
  expect(
      "filtered",
      fetched([=] __device__(int i) { return tex3D<float>(smooth, 0.5f + i / 8.0f, 1.75f, 1.0f); }),
      [](int i) { return texel(i / 8, 1) + i % 8 / 8.0f * (2 * (i / 8) + 1) + 2.5f + 50; }, 1e-3);
  const cudaTextureObject_t layered = texture_of(resource_of(layers));
  expect("layers",
         fetched([=] __device__(int i) { return tex2DLayered<float>(layered, i % 8, 2, i / 16); }),
         [](int i) { return texel(i % 8, 2, i / 16); });
}

void check_formats() {
  std::vector<uchar4> colours;
  std::vector<short2> pairs;
  for (int i = 0; i < 30; ++i) {
    colours.push_back(make_uchar4(i, 0, 0, 255 - i));
    pairs.push_back(make_short2(i, -1000 * i));
  }
  const Array<uchar4> on_device(colours);
  cudaTextureDesc fractions{};
  fractions.readMode = cudaReadModeNormalizedFloat;
  const cudaTextureObject_t colour = texture_of(resource_of(on_device.data(), 30), fractions);
  expect(
      "fractions", fetched([=] __device__(int i) { return tex1Dfetch<float4>(colour, i % 30).w; }),
      [](int i) { return (255 - i % 30) / 255.0; }, 1e-6);
  const Array<short2> shorts(pairs);
  const cudaTextureObject_t pair = texture_of(resource_of(shorts.data(), 30));
  expect("shorts", fetched([=] __device__(int i) { return float(tex1Dfetch<short2>(pair, i).y); }),
         [](int i) { return i < 30 ? -1000 * i : 0; });
}

__global__ void double_row(cudaSurfaceObject_t surface, int row) {
  const int x = threadIdx.x * sizeof(float);
  const float value = surf2Dread<float>(surface, x, row);  // finds past_surface: out-of-bounds
  surf2Dwrite(2 * value + surf2Dread<float>(surface, x, -1, cudaBoundaryModeZero), surface, x, row);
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
  const cudaArray_t arrays[] = {
      array_of_floats(0, cudaArraySurfaceLoadStore, which != "unset_array"),
      array_of_floats(kDepth), array_of_floats(kDepth, cudaArrayLayered)};
  const cudaResourceDesc flat = resource_of(arrays[0]);
  const cudaTextureObject_t texture = texture_of(flat);
  cudaSurfaceObject_t surface;
  CHECK(cudaCreateSurfaceObject(&surface, &flat));
  const Array<float> out(64, 0);
  if (which == "unset_array") read_unset<<<1, 1>>>(texture, out);
  CHECK(cudaDestroyTextureObject(texture));
  if (which == "destroyed") read_gone<<<1, 1>>>(texture, out);
  if (which == "past_surface") double_row<<<1, kWidth + 1>>>(surface, 0);
  if (which == "written_too") read_next<<<1, 64>>>(texture_of(resource_of(out.data(), 64)), out);
  if (which == "right") {
    check_edges(arrays[0]);
    check_volumes(arrays[1], arrays[2]);
    check_formats();
    double_row<<<1, kWidth>>>(surface, 2);
    std::vector<float> rows(2 * kWidth);
    constexpr size_t kRowBytes = kWidth * sizeof(float);
    CHECK(cudaMemcpy2DFromArray(rows.data(), kRowBytes, arrays[0], 0, 1, kRowBytes, 2,
                                cudaMemcpyDeviceToHost));
    expect("surface", rows, [](int i) { return texel(i % 8, 1 + i / 8) * (1 + i / 8); });
  }
  for (const cudaArray_t array : arrays) CHECK(cudaFreeArray(array));
}
