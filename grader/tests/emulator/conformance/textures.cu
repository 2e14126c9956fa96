// Textures and surfaces: which texels a fetch reads, and how they are converted and mixed.
// cases: nearest weights filtered long_lines formats surfaces statuses
#include <cuda_fp16.h>

#include <string>

#include "statuses.cuh"

constexpr int kFetches = 4096;
constexpr cudaTextureAddressMode kEdges[] = {cudaAddressModeWrap, cudaAddressModeClamp,
                                             cudaAddressModeMirror, cudaAddressModeBorder};
const std::string kEdgeNames[] = {"wrap", "clamp", "mirror", "border"};

template <class T>
class Texels {
 public:
  Texels(const std::vector<T>& values, cudaExtent extent, unsigned flags = 0,
         cudaChannelFormatDesc format = cudaCreateChannelDesc<T>()) {
    CHECK(cudaMalloc3DArray(&array_, &format, extent, flags));
    copy_.extent = {extent.width, std::max<size_t>(extent.height, 1),
                    std::max<size_t>(extent.depth, 1)};
    copy_.kind = cudaMemcpyDefault;
    cudaMemcpy3DParms up = copy_;
    up.srcPtr = on_host(const_cast<T*>(values.data()));
    up.dstArray = array_;
    CHECK(cudaMemcpy3D(&up));
  }
  Texels(const Texels&) = delete;
  ~Texels() { CHECK(cudaFreeArray(array_)); }

  operator cudaResourceDesc() const { return {cudaResourceTypeArray, {{array_}}}; }
  cudaArray_t array() const { return array_; }

  std::vector<T> download() const {
    std::vector<T> values(copy_.extent.width * copy_.extent.height * copy_.extent.depth);
    cudaMemcpy3DParms down = copy_;
    down.srcArray = array_;
    down.dstPtr = on_host(values.data());
    finish();
    CHECK(cudaMemcpy3D(&down));
    return values;
  }

 private:
  cudaPitchedPtr on_host(T* values) const {
    return {values, copy_.extent.width * sizeof(T), copy_.extent.width, copy_.extent.height};
  }

  cudaArray_t array_;
  cudaMemcpy3DParms copy_{};
};

std::vector<float> counting(int count) {
  std::vector<float> values;
  for (int i = 1; i <= count; ++i) values.push_back(i);
  return values;
}

// Half of them lie on or next to a texel's edge or middle.
std::vector<float> places(float low, float high, float texel) {
  std::vector<float> values = random_values<float>(3 * kFetches, low, high);
  for (size_t i = 0; i < values.size() / 2; ++i) {
    values[i] = std::round(values[i] / texel * 2) * texel / 2;
    if (i % 4 == 0) values[i] = std::nextafter(values[i], next_random() % 2 == 0 ? low : high);
  }
  return values;
}

template <class Fetch>
__global__ void fetch_all(float* out, cudaTextureObject_t texture, const float* at, Fetch fetch) {
  const int i = global_index();
  out[i] = fetch(texture, at[3 * i], at[3 * i + 1], at[3 * i + 2]);
}

template <class Fetch>
std::vector<float> fetched(cudaResourceDesc resource, cudaTextureDesc reading,
                           const std::vector<float>& at, Fetch fetch) {
  cudaTextureObject_t texture;
  CHECK(cudaCreateTextureObject(&texture, &resource, &reading, nullptr));
  const Array<float> out(kFetches);
  const Array<float> on_device(at);
  fetch_all<<<kFetches / 256, 256>>>(out, texture, on_device, fetch);
  const std::vector<float> values = out.download();
  CHECK(cudaDestroyTextureObject(texture));
  return values;
}

#define FETCH(...) \
  [=] __device__(cudaTextureObject_t t, float x, float y, float z) -> float { return __VA_ARGS__; }

// The texels are small whole numbers, so mixing them rounds nothing.
void show_shapes(cudaTextureFilterMode filter) {
  const Texels line(counting(7), {7});
  const Texels plane(counting(8 * 5), {8, 5});
  const Texels volume(counting(3 * 4 * 5), {3, 4, 5});
  const Texels lines(counting(7 * 3), {7, 0, 3}, cudaArrayLayered);
  const Texels planes(counting(8 * 5 * 3), {8, 5, 3}, cudaArrayLayered);
  const Array<float> rows(counting(16 * 5));
  cudaResourceDesc pitched{cudaResourceTypePitch2D};
  pitched.res.pitch2D = {rows.data(), cudaCreateChannelDesc<float>(), 10, 5, 16 * sizeof(float)};
  for (const int normalized : {0, 1}) {
    const std::vector<float> at = normalized ? places(-2.5, 2.5, 1 / 40.0f) : places(-3, 10, 1);
    for (const cudaTextureAddressMode edge : kEdges) {
      cudaTextureDesc reading{{edge, edge, edge}, filter};
      reading.normalizedCoords = normalized;
      const auto show_as = [&](const char* shape, cudaResourceDesc resource, auto fetch) {
        show((kEdgeNames[edge] + (normalized ? " normalized " : " ") + shape).c_str(),
             fetched(resource, reading, at, fetch));
      };
      show_as("line", line, FETCH(tex1D<float>(t, x)));
      show_as("plane", plane, FETCH(tex2D<float>(t, x, y)));
      show_as("pitched", pitched, FETCH(tex2D<float>(t, x, y)));
      show_as("volume", volume, FETCH(tex3D<float>(t, x, y, z)));
      show_as("lines", lines, FETCH(tex1DLayered<float>(t, x, int(z))));
      show_as("planes", planes, FETCH(tex2DLayered<float>(t, x, y, int(z))));
    }
  }
  const Texels cube(counting(4 * 4 * 6), {4, 4, 6}, cudaArrayCubemap);
  const Texels cubes(counting(4 * 4 * 12), {4, 4, 12}, cudaArrayCubemap | cudaArrayLayered);
  const std::vector<float> directions = random_values<float>(3 * kFetches, -1, 1);
  for (const cudaTextureAddressMode edge : {cudaAddressModeClamp, cudaAddressModeWrap}) {
    cudaTextureDesc reading{{edge, edge, edge}, filter};
    reading.normalizedCoords = 1;
    show((kEdgeNames[edge] + " cube").c_str(),
         fetched(cube, reading, directions, FETCH(texCubemap<float>(t, x, y, z))));
    show((kEdgeNames[edge] + " cubes").c_str(),
         fetched(cubes, reading, directions, FETCH(texCubemapLayered<float>(t, x, y, z, x > y))));
  }
  std::vector<float> odd;
  for (int i = 0; i < 3 * kFetches; ++i)
    odd.push_back(std::vector<float>{NAN, INFINITY, -INFINITY, 1e30f, -3e9f, 1e-40f, 0.3f}[i % 7]);
  for (const cudaTextureAddressMode edge : kEdges) {
    cudaTextureDesc reading{{edge, edge, edge}, filter};
    reading.normalizedCoords = 1;
    show((kEdgeNames[edge] + " far away").c_str(),
         fetched(line, reading, odd, FETCH(tex1D<float>(t, x))));
  }
}

constexpr cudaTextureDesc kSmooth{
    {cudaAddressModeClamp, cudaAddressModeClamp, cudaAddressModeClamp}, cudaFilterModeLinear};

// One texel is 1 and the others are 0, so a fetch gives that texel's weight.
void weights() {
  const std::vector<float> at = random_values<float>(3 * kFetches, 0.5, 1.5);
  for (int corner = 0; corner < 8; ++corner) {
    std::vector<float> one(8);
    one[corner] = 1;
    const std::string name = "corner " + std::to_string(corner) + " of a ";
    if (corner < 2) {
      show((name + "line").c_str(),
           fetched(Texels(one, {2}), kSmooth, at, FETCH(tex1D<float>(t, x))));
    }
    if (corner < 4) {
      show((name + "plane").c_str(),
           fetched(Texels(one, {2, 2}), kSmooth, at, FETCH(tex2D<float>(t, x, y))));
    }
    show((name + "volume").c_str(),
         fetched(Texels(one, {2, 2, 2}), kSmooth, at, FETCH(tex3D<float>(t, x, y, z))));
  }
}

// Long ones need more bits of a normalized coordinate.
void long_lines() {
  cudaTextureDesc reading = kSmooth;
  reading.normalizedCoords = 1;
  const std::vector<float> at = random_values<float>(3 * kFetches, 0, 1);
  for (const size_t width : {1000, 8000, 9000, 20000, 50000, 65535}) {
    show(("a line of " + std::to_string(width)).c_str(),
         fetched(Texels(counting(width), {width}), reading, at, FETCH(tex1D<float>(t, x))));
  }
}

template <class Texel>
std::vector<Texel> random_texels(size_t count) {
  std::vector<Texel> values(count);
  for (size_t i = 0; i < count * sizeof(Texel); ++i) ((uint8_t*)values.data())[i] = next_random();
  return values;
}

template <class Texel, class Channel>
void show_format(const std::string& name) {
  const std::vector<Texel> values = random_texels<Texel>(16 * 16);
  const Texels plane(values, {16, 16});
  const std::vector<float> at = random_values<float>(3 * kFetches, 0, 16);
  show(name.c_str(), fetched(plane, {}, at, FETCH(tex2D<Texel>(t, x, y).y)));
  const Array<Texel> memory(values);
  cudaResourceDesc linear{cudaResourceTypeLinear};
  linear.res.linear = {memory.data(), cudaCreateChannelDesc<Texel>(), 200 * sizeof(Texel)};
  show((name + " by index").c_str(),
       fetched(linear, {}, at, FETCH(tex1Dfetch<Texel>(t, int(x * y) - 9).x)));
  if constexpr (sizeof(Channel) < 4) {
    cudaTextureDesc reading = kSmooth;
    reading.readMode = cudaReadModeNormalizedFloat;
    show((name + " filtered").c_str(),
         fetched(plane, reading, at, FETCH(tex2D<float2>(t, x, y).y)));
    reading.filterMode = cudaFilterModePoint;
    show((name + " as fractions").c_str(),
         fetched(plane, reading, at, FETCH(tex2D<float2>(t, x, y).y)));
  }
}

void formats() {
  show_format<uchar4, char>("uchar4");
  show_format<char2, char>("char2");
  show_format<ushort2, short>("ushort2");
  show_format<short4, short>("short4");
  show_format<int4, int>("int4");
  const std::vector<float> numbers = random_values<float>(16 * 16, -100, 100);
  const std::vector<float> at = random_values<float>(3 * kFetches, 0, 16);
  const Texels floats(numbers, {16, 16});
  show("floats in a line", fetched(Texels(numbers, {16}), kSmooth, at, FETCH(tex1D<float>(t, x))));
  show("floats filtered", fetched(floats, kSmooth, at, FETCH(tex2D<float>(t, x, y))));
  show("floats in a volume", fetched(Texels(numbers, {8, 8, 4}), kSmooth, at,
                                     FETCH(tex3D<float>(t, x / 2, y / 2, z / 4))));
  show("missing blue", fetched(floats, {}, at, FETCH(tex2D<float4>(t, x, y).z)));
  show("missing alpha", fetched(floats, {}, at, FETCH(tex2D<float4>(t, x, y).w)));
  const Texels halves(std::vector<half>(numbers.begin(), numbers.end()), {16, 16}, 0,
                      cudaCreateChannelDescHalf());
  show("halves", fetched(halves, {}, at, FETCH(tex2D<float>(t, x, y))));
  show("halves filtered", fetched(halves, kSmooth, at, FETCH(tex2D<float>(t, x, y))));
}

template <class Move>
__global__ void move_texels(cudaSurfaceObject_t from, cudaSurfaceObject_t to, Move move) {
  move(from, to, int(threadIdx.x), int(threadIdx.y), int(threadIdx.z));
}

template <class T, class Move>
void show_moved(const char* name, cudaExtent extent, unsigned flags, Move move) {
  flags |= cudaArraySurfaceLoadStore;
  const Texels from(random_texels<T>(6 * 6 * 6), extent, flags);
  const Texels to(std::vector<T>(6 * 6 * 6), extent, flags);
  const cudaResourceDesc resources[] = {from, to};
  cudaSurfaceObject_t surfaces[2];
  for (const int i : {0, 1}) CHECK(cudaCreateSurfaceObject(&surfaces[i], &resources[i]));
  const dim3 block(extent.width, std::max<size_t>(extent.height, 1),
                   std::max<size_t>(extent.depth, 1));
  move_texels<<<1, block>>>(surfaces[0], surfaces[1], move);
  const std::vector<T> values = to.download();
  std::printf("%s: digest %016llx\n", name, digest(values.data(), values.size() * sizeof(T)));
  for (const cudaSurfaceObject_t surface : surfaces) CHECK(cudaDestroySurfaceObject(surface));
}

#define MOVE(...)                                                                        \
  [] __device__(cudaSurfaceObject_t from, cudaSurfaceObject_t to, int x, int y, int z) { \
    __VA_ARGS__;                                                                         \
  }

void surfaces() {
  constexpr auto kClamp = cudaBoundaryModeClamp;
  constexpr auto kZero = cudaBoundaryModeZero;
  show_moved<unsigned char>(
      "line", {6}, 0, MOVE(surf1Dwrite(surf1Dread<unsigned char>(from, x - 2, kClamp), to, 5 - x)));
  show_moved<int>("plane, clamped", {6, 5}, 0,
                  MOVE(surf2Dwrite(surf2Dread<int>(from, 4 * x + 8, y - 1, kClamp), to, 4 * x, y)));
  show_moved<uchar4>("plane, zero outside", {6, 5}, 0,
                     MOVE(surf2Dwrite(surf2Dread<uchar4>(from, 4 * x - 4, y + 1, kZero), to,
                                      4 * x + 8, y, kZero)));
  show_moved<int4>("volume", {4, 5, 6}, 0,
                   MOVE(surf3Dwrite(surf3Dread<int4>(from, 16 * x, y + 1, z - 1, kClamp), to,
                                    16 * x, 4 - y, z)));
  show_moved<short2>(
      "layers", {6, 5, 3}, cudaArrayLayered,
      MOVE(surf2DLayeredwrite(surf2DLayeredread<short2>(from, 4 * x, y, z + 1, kZero), to, 4 * x, y,
                              2 - z)));
}

void statuses() {
  const Texels floats(counting(16), {4, 4});
  const Texels integers(std::vector<int>(16), {4, 4});
  const Array<float> memory(1024, 0);
  const cudaChannelFormatDesc one_float = cudaCreateChannelDesc<float>();
  const auto make_array = [](cudaChannelFormatDesc format, cudaExtent extent, unsigned flags = 0) {
    cudaArray_t array;
    const cudaError_t status = cudaMalloc3DArray(&array, &format, extent, flags);
    return status == cudaSuccess ? cudaFreeArray(array) : status;
  };
  SHOW(make_array(one_float, {0, 4}));
  SHOW(make_array(one_float, {4, 0, 4}));
  SHOW(make_array(one_float, {131072}));
  SHOW(make_array(one_float, {131073}));
  SHOW(make_array(one_float, {1, 65537}));
  SHOW(make_array(one_float, {4, 4, 0}, cudaArrayLayered));
  SHOW(make_array(one_float, {4, 5, 6}, cudaArrayCubemap));
  SHOW(make_array(one_float, {4, 4, 7}, cudaArrayCubemap));
  SHOW(make_array({32, 32, 32, 0, cudaChannelFormatKindFloat}, {4, 4}));
  SHOW(make_array({8, 0, 0, 0, cudaChannelFormatKindFloat}, {4, 4}));
  SHOW(make_array({8, 16, 0, 0, cudaChannelFormatKindSigned}, {4, 4}));
  SHOW(make_array({64, 0, 0, 0, cudaChannelFormatKindFloat}, {4, 4}));

  const auto make_texture = [](cudaResourceDesc resource, cudaTextureDesc reading = {}) {
    cudaTextureObject_t texture;
    const cudaError_t status = cudaCreateTextureObject(&texture, &resource, &reading, nullptr);
    return status == cudaSuccess ? cudaDestroyTextureObject(texture) : status;
  };
  const auto linear = [&](float* start, size_t bytes) {
    cudaResourceDesc resource{cudaResourceTypeLinear};
    resource.res.linear = {start, one_float, bytes};
    return resource;
  };
  const auto pitched = [&](float* start, size_t width, size_t pitch) {
    cudaResourceDesc resource{cudaResourceTypePitch2D};
    resource.res.pitch2D = {start, one_float, width, 4, pitch};
    return resource;
  };
  const cudaTextureDesc fractions{{}, cudaFilterModePoint, cudaReadModeNormalizedFloat};
  SHOW(make_texture(integers, kSmooth));
  SHOW(make_texture(integers, fractions));
  SHOW(make_texture(floats, fractions));
  SHOW(make_texture(linear(memory, 64), kSmooth));
  SHOW(make_texture(linear(memory, 0)));
  SHOW(make_texture(linear(memory + 1, 64)));
  SHOW(make_texture(linear(memory + 128, 64)));
  SHOW(make_texture(linear(nullptr, 64)));
  SHOW(make_texture(pitched(memory, 8, 32)));
  SHOW(make_texture(pitched(memory, 8, 40)));
  SHOW(make_texture(pitched(memory, 9, 32)));
  SHOW(make_texture(pitched(memory + 8, 8, 32)));
  SHOW(cudaDestroyTextureObject(0));
  SHOW(cudaFreeArray(nullptr));

  std::vector<float> host(64);
  SHOW(cudaMemcpy2DToArray(floats.array(), 4, 1, host.data(), 16, 12, 3, cudaMemcpyHostToDevice));
  cudaChannelFormatDesc format;
  cudaExtent extent;
  unsigned flags;
  CHECK(cudaArrayGetInfo(&format, &extent, &flags, floats.array()));
  std::printf("%d %d %d, %zu %zu %zu, %u\n", format.x, format.y, format.f, extent.width,
              extent.height, extent.depth, flags);
  show("after a copy to its middle", floats.download());
}

int main(int, char** argv) {
  const std::string which = argv[1];
  if (which == "nearest") show_shapes(cudaFilterModePoint);
  if (which == "filtered") show_shapes(cudaFilterModeLinear);
  if (which == "weights") weights();
  if (which == "long_lines") long_lines();
  if (which == "formats") formats();
  if (which == "surfaces") surfaces();
  if (which == "statuses") statuses();
}
