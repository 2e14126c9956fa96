// CUDA arrays, and texture and surface objects. An array is plain device memory whose handle is its
// address.
#include <algorithm>

#include "emulator/runtime/arrays.hpp"
#include "emulator/runtime/card.hpp"

using namespace warplab::emulator;

namespace {

constexpr std::size_t kLongestLinearTexture = 1 << 28;
constexpr std::size_t kLongestArraySide = 1 << 17;
constexpr std::size_t kTallestArray = 1 << 16;

void require_array_shape(cudaExtent extent, unsigned flags) {
  require(extent.width - 1 < kLongestArraySide &&
              std::max(extent.height, extent.depth) <= kTallestArray,
          cudaErrorInvalidValue,
          "An array's sizes count texels. Its width is from 1 to 131,072, and its height up to "
          "65,536.");
  const bool is_layered = (flags & cudaArrayLayered) != 0;
  require(is_layered ? extent.depth != 0 : extent.depth == 0 || extent.height != 0,
          cudaErrorInvalidValue, "A layered array needs a depth, and a 3D one a height.");
  require(
      (flags & cudaArrayCubemap) == 0 || (extent.width == extent.height &&
                                          (is_layered ? extent.depth % 6 == 0 : extent.depth == 6)),
      cudaErrorInvalidValue, "A cube has square faces, and a depth of 6.");
}

Texture texture_with(const cudaChannelFormatDesc& format) {
  if (format.f > cudaChannelFormatKindNone)
    throw Refusal{"textures of a packed or compressed format"};
  const std::array bits{format.x, format.y, format.z, format.w};
  const auto channels = std::ranges::count(bits, format.x);
  const bool is_float = format.f == cudaChannelFormatKindFloat;
  require(format.f != cudaChannelFormatKindNone && channels != 3 &&
              (format.x == 32 || format.x == 16 || (format.x == 8 && !is_float)) &&
              std::all_of(bits.begin() + channels, bits.end(), [](int size) { return size == 0; }),
          cudaErrorInvalidChannelDescriptor,
          "A texel has 1, 2 or 4 channels of one size: 8, 16 or 32 bits.");
  Type::Kind kind = format.f == cudaChannelFormatKindSigned ? Type::kSigned : Type::kUnsigned;
  if (is_float) kind = format.x == 16 ? Type::kHalf : Type::kFloat;
  return {.channel = {kind, static_cast<std::uint8_t>(format.x / 8)},
          .channels = static_cast<std::uint8_t>(channels)};
}

Texture texture_over(ApiCall& call, const cudaResourceDesc* resource) {
  require(resource != nullptr && resource->resType <= cudaResourceTypePitch2D &&
              resource->resType != cudaResourceTypeMipmappedArray,
          cudaErrorInvalidValue, "The resource is an array, or linear or pitched device memory.");
  if (resource->resType == cudaResourceTypeArray)
    return array_of(call, resource->res.array.array).texels;
  const bool is_linear = resource->resType == cudaResourceTypeLinear;
  const auto& linear = resource->res.linear;
  const auto& pitched = resource->res.pitch2D;
  Texture texture = texture_with(is_linear ? linear.desc : pitched.desc);
  const std::size_t width = is_linear ? linear.sizeInBytes / texture.texel_bytes() : pitched.width;
  const std::size_t height = is_linear ? 1 : pitched.height;
  texture.base = address_of(is_linear ? linear.devPtr : pitched.devPtr);
  texture.row_bytes = is_linear ? 0 : pitched.pitchInBytes;
  require(
      kDeviceWindow.holds(texture.base) && texture.base % kPitchAlignment == 0 &&
          texture.row_bytes % kTexturePitchAlignment == 0,
      cudaErrorInvalidValue,
      "A texture's memory starts where cudaMalloc's does, and has a pitch from cudaMallocPitch.");
  require(is_linear ? width <= kLongestLinearTexture
                    : width - 1 < kLongestArraySide && height - 1 < kTallestArray,
          cudaErrorInvalidValue, "The texture is empty or too large.");
  texture.size = {static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height), 1};
  return texture;
}

void set_reading(Texture& texture, const cudaTextureDesc& reading) {
  texture.reads_fractions = reading.readMode == cudaReadModeNormalizedFloat;
  texture.has_normalized_coordinates = reading.normalizedCoords != 0;
  texture.is_filtered = reading.filterMode == cudaFilterModeLinear;
  require(!texture.reads_fractions || texture.channel.bytes < 4, cudaErrorInvalidNormSetting,
          "cudaReadModeNormalizedFloat is for integers of 8 or 16 bits.");
  require(!texture.is_filtered || texture.reads_fractions || !texture.channel.is_integer(),
          cudaErrorInvalidFilterSetting,
          "Only floats are filtered: read integers with cudaReadModeNormalizedFloat.");
  if (reading.sRGB != 0 || reading.seamlessCubemap != 0 ||
      std::ranges::any_of(reading.borderColor, [](float part) { return part != 0; })) {
    throw Refusal{"textures with sRGB, seamless cube faces or a border colour"};
  }
  for (std::size_t axis = 0; axis < texture.edges.size(); ++axis) {
    const auto edge = static_cast<Texture::Edge>(reading.addressMode[axis] & 3);
    // Wrapping and mirroring need normalized coordinates.
    texture.edges[axis] =
        texture.has_normalized_coordinates || edge == Texture::kBorder ? edge : Texture::kClamp;
  }
}

cudaError_t destroy_object(const char* name, std::uint64_t object) {
  return api_call(name, [&](ApiCall& call) {
    require(object == 0 || call.runtime.memory().remove_texture(object), cudaErrorInvalidValue,
            "The object was never created, or is already destroyed.");
  });
}

}  // namespace

const CudaArray& warplab::emulator::array_of(ApiCall& call, cudaArray_const_t handle) {
  const auto entry = call.runtime.context.arrays.find(handle);
  require(entry != call.runtime.context.arrays.end(), cudaErrorInvalidResourceHandle,
          "The array was never allocated, or is already freed.");
  return entry->second;
}

cudaError_t cudaMalloc3DArray(cudaArray_t* array, const cudaChannelFormatDesc* desc,
                              cudaExtent extent, unsigned flags) {
  return api_call("cudaMallocArray", [&](ApiCall& call) {
    require(desc != nullptr, cudaErrorInvalidValue, "The channel description is null.");
    require_array_shape(extent, flags);
    Texture texels = texture_with(*desc);
    const auto side = [](std::size_t size) {
      return static_cast<std::uint32_t>(std::max<std::size_t>(size, 1));
    };
    texels.size = {side(extent.width), side(extent.height), side(extent.depth)};
    texels.row_bytes = extent.width * texels.texel_bytes();
    void* memory = nullptr;
    result(array) = nullptr;
    allocate(call, &memory, MemoryKind::kDevice,
             texels.row_bytes * texels.size[1] * texels.size[2]);
    texels.base = address_of(memory);
    *array = static_cast<cudaArray_t>(memory);
    call.runtime.context.arrays[*array] = {texels, *desc, extent, flags};
  });
}

cudaError_t cudaMallocArray(cudaArray_t* array, const cudaChannelFormatDesc* desc, size_t width,
                            size_t height, unsigned flags) {
  return cudaMalloc3DArray(array, desc, {width, height, 0}, flags);
}

cudaError_t cudaFreeArray(cudaArray_t array) {
  return api_call(__func__, [&](ApiCall& call) {
    if (array == nullptr) return;
    array_of(call, array);
    call.runtime.synchronize(call.runtime.context.order.everything());
    call.runtime.context.arrays.erase(array);
    call.runtime.memory().release(address_of(array), call.site());
  });
}

cudaError_t cudaArrayGetInfo(cudaChannelFormatDesc* desc, cudaExtent* extent, unsigned* flags,
                             cudaArray_t array) {
  return api_call(__func__, [&](ApiCall& call) {
    const CudaArray& known = array_of(call, array);
    if (desc != nullptr) *desc = known.format;
    if (extent != nullptr) *extent = known.extent;
    if (flags != nullptr) *flags = known.flags;
  });
}

cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc* desc, cudaArray_const_t array) {
  return api_call(__func__, [&](ApiCall& call) { result(desc) = array_of(call, array).format; });
}

cudaError_t cudaCreateTextureObject(cudaTextureObject_t* pTexObject,
                                    const cudaResourceDesc* pResDesc,
                                    const cudaTextureDesc* pTexDesc,
                                    const cudaResourceViewDesc* pResViewDesc) {
  return api_call(__func__, [&](ApiCall& call) {
    if (pResViewDesc != nullptr) throw Refusal{"textures with a resource view"};
    require(pTexDesc != nullptr, cudaErrorInvalidValue, "The texture's description is null.");
    Texture texture = texture_over(call, pResDesc);
    cudaTextureDesc reading = *pTexDesc;
    if (pResDesc->resType == cudaResourceTypeArray &&
        (array_of(call, pResDesc->res.array.array).flags & cudaArrayCubemap) != 0) {
      reading.normalizedCoords = 1;
    }
    set_reading(texture, reading);
    result(pTexObject) = call.runtime.memory().add_texture(texture);
  });
}

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t* pSurfObject,
                                    const cudaResourceDesc* pResDesc) {
  return api_call(__func__, [&](ApiCall& call) {
    require(pResDesc != nullptr && pResDesc->resType == cudaResourceTypeArray,
            cudaErrorInvalidValue, "A surface's resource is an array.");
    result(pSurfObject) = call.runtime.memory().add_texture(texture_over(call, pResDesc));
  });
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texObject) {
  return destroy_object(__func__, texObject);
}

cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t surfObject) {
  return destroy_object(__func__, surfObject);
}
