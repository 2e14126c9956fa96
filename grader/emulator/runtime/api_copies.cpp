// Every form of cudaMemcpy and cudaMemset, and device symbols.
#include "emulator/runtime/arrays.hpp"
#include "emulator/runtime/transfer.hpp"

using namespace warplab::emulator;

namespace {

constexpr InStream kBlocking;

cudaError_t copy_rows(const char* name, void* to, size_t to_pitch, const void* from,
                      size_t from_pitch, size_t width, size_t height, cudaMemcpyKind kind,
                      InStream queue) {
  return api_call(name, [&](ApiCall& call) {
    const auto fits = [&](size_t pitch) { return width <= pitch || (height == 1 && pitch == 0); };
    require(height == 0 || (fits(to_pitch) && fits(from_pitch)),
            height == 1 ? cudaErrorInvalidValue : cudaErrorInvalidPitchValue,
            "A row is wider than the pitch; both are in bytes.");
    copy_extent(call, {address_of(to), to_pitch}, {address_of(from), from_pitch},
                {width, height, 1}, kind, queue);
  });
}

// A pitch or a height of 0 sets no limit.
Strided volume_at(cudaPitchedPtr volume, cudaPos corner, cudaExtent extent) {
  require(volume.pitch == 0 || corner.x + extent.width <= volume.pitch, cudaErrorInvalidValue,
          "A row runs past the pitch; both are in bytes.");
  require(volume.ysize == 0 || corner.y + extent.height <= volume.ysize, cudaErrorInvalidValue,
          "The rows run past the end of a slice.");
  const size_t slice = volume.pitch * volume.ysize;
  return {address_of(volume.ptr) + corner.z * slice + corner.y * volume.pitch + corner.x,
          volume.pitch, slice};
}

// The corner's x and the extent's width are in bytes.
Strided array_at(ApiCall& call, cudaArray_const_t handle, cudaPos corner, cudaExtent extent) {
  const Texture& array = array_of(call, handle).texels;
  const auto fits = [](size_t start, size_t count, size_t size) {
    return start <= size && count <= size - start;
  };
  require(fits(corner.x, extent.width, array.row_bytes) &&
              fits(corner.y, extent.height, array.size[1]) &&
              fits(corner.z, extent.depth, array.size[2]),
          cudaErrorInvalidValue,
          "The copy leaves the array. A 2D copy's width counts bytes, and a 3D copy's texels.");
  return {array.row_at(corner.y, corner.z) + corner.x, array.row_bytes,
          array.row_bytes * array.size[1]};
}

// Between an array's rows and those of other memory.
cudaError_t copy_array_rows(const char* name, bool to_array, cudaArray_const_t array,
                            cudaPos corner, const void* other, size_t pitch, cudaExtent extent,
                            cudaMemcpyKind kind, InStream queue) {
  return api_call(name, [&](ApiCall& call) {
    require(extent.width <= pitch, cudaErrorInvalidPitchValue,
            "A row is wider than the pitch; both are in bytes.");
    const Strided inside = array_at(call, array, corner, extent);
    const Strided outside{address_of(other), pitch};
    copy_extent(call, to_array ? inside : outside, to_array ? outside : inside, extent, kind,
                queue);
  });
}

// The bytes go on from row to row.
cudaError_t copy_array_bytes(const char* name, bool to_array, cudaArray_const_t array,
                             cudaPos corner, const void* other, size_t count, cudaMemcpyKind kind) {
  return api_call(name, [&](ApiCall& call) {
    const Strided inside = array_at(call, array, corner, {});
    const Strided outside{address_of(other)};
    copy_extent(call, to_array ? inside : outside, to_array ? outside : inside, {count, 1, 1}, kind,
                kBlocking);
  });
}

cudaError_t copy_volume(const char* name, const cudaMemcpy3DParms* copy, InStream queue) {
  return api_call(name, [&](ApiCall& call) {
    require(copy != nullptr && (copy->srcArray == nullptr || copy->srcPtr.ptr == nullptr) &&
                (copy->dstArray == nullptr || copy->dstPtr.ptr == nullptr),
            cudaErrorInvalidValue, "Set the parameters to zero before filling them in.");
    cudaExtent extent = copy->extent;
    const cudaArray_t either = copy->srcArray != nullptr ? copy->srcArray : copy->dstArray;
    const size_t texel_bytes = either != nullptr ? array_of(call, either).texels.texel_bytes() : 1;
    extent.width *= texel_bytes;
    const auto side = [&](cudaArray_t array, cudaPitchedPtr volume, cudaPos corner) {
      if (array != nullptr)
        return array_at(call, array, {corner.x * texel_bytes, corner.y, corner.z}, extent);
      require(extent.height * extent.depth <= 1 || extent.width <= volume.pitch,
              cudaErrorInvalidPitchValue, "A row is wider than the pitch; both are in bytes.");
      require(extent.depth <= 1 || extent.height <= volume.ysize, cudaErrorInvalidPitchValue,
              "A slice has more rows than the volume's slices do.");
      return volume_at(volume, corner, extent);
    };
    const Strided to = side(copy->dstArray, copy->dstPtr, copy->dstPos);
    copy_extent(call, to, side(copy->srcArray, copy->srcPtr, copy->srcPos), extent, copy->kind,
                queue);
  });
}

Address symbol_address(ApiCall& call, const void* symbol, size_t offset, size_t count) {
  const Symbol variable = call.runtime.registry.variable(symbol);
  if (offset > variable.size || count > variable.size - offset) {
    const auto finding = call.runtime.memory().check_range(variable.address + offset, count,
                                                           std::string(call.name) + " copies");
    if (finding) call.fail(*finding, cudaErrorInvalidValue);
    throw ApiFailure{cudaErrorInvalidValue, "The offset lies outside the variable."};
  }
  return variable.address + offset;
}

void require_direction(cudaMemcpyKind kind, cudaMemcpyKind usual) {
  require(kind == usual || kind == cudaMemcpyDeviceToDevice || kind == cudaMemcpyDefault,
          cudaErrorInvalidMemcpyDirection,
          "The direction contradicts the call. It comes after the offset, and may be left out.");
}

cudaError_t copy_to_symbol(const char* name, const void* symbol, const void* from, size_t count,
                           size_t offset, cudaMemcpyKind kind, InStream queue) {
  return api_call(name, [&](ApiCall& call) {
    if (count == 0) return;
    const Address to = symbol_address(call, symbol, offset, count);
    require_direction(kind, cudaMemcpyHostToDevice);
    copy_extent(call, {to}, {address_of(from)}, {count, 1, 1}, kind, queue);
  });
}

cudaError_t copy_from_symbol(const char* name, void* to, const void* symbol, size_t count,
                             size_t offset, cudaMemcpyKind kind, InStream queue) {
  return api_call(name, [&](ApiCall& call) {
    if (count == 0) return;
    const Address from = symbol_address(call, symbol, offset, count);
    require_direction(kind, cudaMemcpyDeviceToHost);
    copy_extent(call, {address_of(to)}, {from}, {count, 1, 1}, kind, queue);
  });
}

cudaError_t fill(const char* name, Strided to, int value, cudaExtent extent, InStream queue) {
  return api_call(name, [&](ApiCall& call) {
    fill_extent(call, to, {static_cast<unsigned>(value)}, extent, queue);
  });
}

cudaError_t fill_volume(const char* name, cudaPitchedPtr volume, int value, cudaExtent extent,
                        InStream queue) {
  return api_call(name, [&](ApiCall& call) {
    fill_extent(call, volume_at(volume, {}, extent), {static_cast<unsigned>(value)}, extent, queue);
  });
}

}  // namespace

cudaError_t cudaMemcpy(void* dst, const void* src, size_t count, cudaMemcpyKind kind) {
  return copy_rows(__func__, dst, count, src, count, count, 1, kind, kBlocking);
}

cudaError_t cudaMemcpyAsync(void* dst, const void* src, size_t count, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  return copy_rows(__func__, dst, count, src, count, count, 1, kind, stream);
}

cudaError_t cudaMemcpyPeer(void* dst, int dstDevice, const void* src, int srcDevice, size_t count) {
  return cudaMemcpyPeerAsync(dst, dstDevice, src, srcDevice, count, nullptr);
}

cudaError_t cudaMemcpyPeerAsync(void* dst, int dstDevice, const void* src, int srcDevice,
                                size_t count, cudaStream_t stream) {
  return api_call("cudaMemcpyPeer", [&](ApiCall& call) {
    require_device(dstDevice);
    require_device(srcDevice);
    copy_extent(call, {address_of(dst)}, {address_of(src)}, {count, 1, 1}, cudaMemcpyDeviceToDevice,
                stream);
  });
}

cudaError_t cudaMemcpy2D(void* dst, size_t dpitch, const void* src, size_t spitch, size_t width,
                         size_t height, cudaMemcpyKind kind) {
  return copy_rows(__func__, dst, dpitch, src, spitch, width, height, kind, kBlocking);
}

cudaError_t cudaMemcpy2DAsync(void* dst, size_t dpitch, const void* src, size_t spitch,
                              size_t width, size_t height, cudaMemcpyKind kind,
                              cudaStream_t stream) {
  return copy_rows(__func__, dst, dpitch, src, spitch, width, height, kind, stream);
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* p) { return copy_volume(__func__, p, kBlocking); }

cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* p, cudaStream_t stream) {
  return copy_volume(__func__, p, stream);
}

cudaError_t cudaMemcpy2DToArray(cudaArray_t dst, size_t wOffset, size_t hOffset, const void* src,
                                size_t spitch, size_t width, size_t height, cudaMemcpyKind kind) {
  return copy_array_rows(__func__, true, dst, {wOffset, hOffset}, src, spitch, {width, height, 1},
                         kind, kBlocking);
}

cudaError_t cudaMemcpy2DFromArray(void* dst, size_t dpitch, cudaArray_const_t src, size_t wOffset,
                                  size_t hOffset, size_t width, size_t height,
                                  cudaMemcpyKind kind) {
  return copy_array_rows(__func__, false, src, {wOffset, hOffset}, dst, dpitch, {width, height, 1},
                         kind, kBlocking);
}

cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t dst, size_t wOffset, size_t hOffset,
                                     const void* src, size_t spitch, size_t width, size_t height,
                                     cudaMemcpyKind kind, cudaStream_t stream) {
  return copy_array_rows(__func__, true, dst, {wOffset, hOffset}, src, spitch, {width, height, 1},
                         kind, stream);
}

cudaError_t cudaMemcpy2DFromArrayAsync(void* dst, size_t dpitch, cudaArray_const_t src,
                                       size_t wOffset, size_t hOffset, size_t width, size_t height,
                                       cudaMemcpyKind kind, cudaStream_t stream) {
  return copy_array_rows(__func__, false, src, {wOffset, hOffset}, dst, dpitch, {width, height, 1},
                         kind, stream);
}

cudaError_t cudaMemcpyToArray(cudaArray_t dst, size_t wOffset, size_t hOffset, const void* src,
                              size_t count, cudaMemcpyKind kind) {
  return copy_array_bytes(__func__, true, dst, {wOffset, hOffset}, src, count, kind);
}

cudaError_t cudaMemcpyFromArray(void* dst, cudaArray_const_t src, size_t wOffset, size_t hOffset,
                                size_t count, cudaMemcpyKind kind) {
  return copy_array_bytes(__func__, false, src, {wOffset, hOffset}, dst, count, kind);
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* src, size_t count, size_t offset,
                               cudaMemcpyKind kind) {
  return copy_to_symbol(__func__, symbol, src, count, offset, kind, kBlocking);
}

cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* src, size_t count,
                                    size_t offset, cudaMemcpyKind kind, cudaStream_t stream) {
  return copy_to_symbol(__func__, symbol, src, count, offset, kind, stream);
}

cudaError_t cudaMemcpyFromSymbol(void* dst, const void* symbol, size_t count, size_t offset,
                                 cudaMemcpyKind kind) {
  return copy_from_symbol(__func__, dst, symbol, count, offset, kind, kBlocking);
}

cudaError_t cudaMemcpyFromSymbolAsync(void* dst, const void* symbol, size_t count, size_t offset,
                                      cudaMemcpyKind kind, cudaStream_t stream) {
  return copy_from_symbol(__func__, dst, symbol, count, offset, kind, stream);
}

cudaError_t cudaGetSymbolAddress(void** devPtr, const void* symbol) {
  return api_call(__func__, [&](ApiCall& call) {
    result(devPtr) = pointer_to(call.runtime.registry.variable(symbol).address);
  });
}

cudaError_t cudaGetSymbolSize(size_t* size, const void* symbol) {
  return api_call(
      __func__, [&](ApiCall& call) { result(size) = call.runtime.registry.variable(symbol).size; });
}

cudaError_t cudaMemset(void* devPtr, int value, size_t count) {
  return fill(__func__, {address_of(devPtr)}, value, {count, 1, 1}, kBlocking);
}

cudaError_t cudaMemsetAsync(void* devPtr, int value, size_t count, cudaStream_t stream) {
  return fill(__func__, {address_of(devPtr)}, value, {count, 1, 1}, stream);
}

cudaError_t cudaMemset2D(void* devPtr, size_t pitch, int value, size_t width, size_t height) {
  return fill(__func__, {address_of(devPtr), pitch}, value, {width, height, 1}, kBlocking);
}

cudaError_t cudaMemset2DAsync(void* devPtr, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream) {
  return fill(__func__, {address_of(devPtr), pitch}, value, {width, height, 1}, stream);
}

cudaError_t cudaMemset3D(cudaPitchedPtr pitchedDevPtr, int value, cudaExtent extent) {
  return fill_volume(__func__, pitchedDevPtr, value, extent, kBlocking);
}

cudaError_t cudaMemset3DAsync(cudaPitchedPtr pitchedDevPtr, int value, cudaExtent extent,
                              cudaStream_t stream) {
  return fill_volume(__func__, pitchedDevPtr, value, extent, stream);
}
