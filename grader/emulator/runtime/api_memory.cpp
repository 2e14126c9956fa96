// Allocating, freeing and asking about memory.
#include <fmt/core.h>

#include "emulator/runtime/card.hpp"
#include "emulator/runtime/runtime.hpp"

using namespace warplab::emulator;

namespace {

void allocate(ApiCall& call, void** pointer, MemoryKind kind, size_t size) {
  result(pointer) = nullptr;
  if (size == 0) return;
  *pointer = pointer_to(call.runtime.memory().allocate(kind, size, call.site()));
  if (*pointer == nullptr) {
    throw ApiFailure{cudaErrorMemoryAllocation,
                     fmt::format("The emulated card has {} GiB. A size that is negative or "
                                 "overflowed also ends up here.",
                                 kDeviceMemoryBytes >> 30)};
  }
  call.counts().allocations += 1;
  call.counts().allocated_bytes += size;
}

size_t allocate_pitched(ApiCall& call, void** pointer, size_t width, size_t rows) {
  const size_t pitch = (width + kPitchAlignment - 1) / kPitchAlignment * kPitchAlignment;
  size_t size = 0;
  if (pitch < width || __builtin_mul_overflow(pitch, rows, &size)) size = SIZE_MAX;
  allocate(call, pointer, MemoryKind::kDevice, size);
  return size == 0 ? 0 : pitch;
}

void release(ApiCall& call, void* pointer, bool pinned) {
  if (pointer == nullptr) return;
  DeviceMemory& memory = call.runtime.memory();
  const Allocation* allocation = memory.find(address_of(pointer));
  require(allocation != nullptr, cudaErrorInvalidValue,
          "The pointer did not come from CUDA: memory from malloc or new goes to free or delete.");
  if (!allocation->live) {
    call.fail({.kind = "use-after-free",
               .message = fmt::format("{} frees memory that was already freed", call.name),
               .cause = "Two pointers, or two copies of an object, own the same allocation.",
               .other = memory.line_of(allocation->freed_at)},
              cudaErrorInvalidValue);
  }
  require(allocation->base == address_of(pointer), cudaErrorInvalidValue,
          "The pointer lies inside an allocation: only its start can be freed.");
  const MemoryKind kind = allocation->kind;
  require(pinned ? kind == MemoryKind::kPinned
                 : kind == MemoryKind::kDevice || kind == MemoryKind::kManaged,
          cudaErrorInvalidValue,
          "cudaFree pairs with cudaMalloc and cudaMallocManaged, cudaFreeHost with cudaMallocHost "
          "and cudaHostAlloc; variables are not freed at all.");
  if (host_can_access(kind)) call.runtime.unawaited.clear();
  memory.release(allocation->base, call.site());
}

const Allocation* live_allocation(ApiCall& call, const void* pointer) {
  const Allocation* allocation = call.runtime.memory().find(address_of(pointer));
  return allocation != nullptr && allocation->live ? allocation : nullptr;
}

cudaMemoryType memory_type(const Allocation* allocation) {
  if (allocation == nullptr) return cudaMemoryTypeUnregistered;
  const MemoryKind kind = allocation->kind;
  if (kind == MemoryKind::kPinned || kind == MemoryKind::kRegistered) return cudaMemoryTypeHost;
  return host_can_access(kind) ? cudaMemoryTypeManaged : cudaMemoryTypeDevice;
}

// Hints about where managed memory should live change nothing here, but a wrong one still fails.
cudaError_t managed_hint(const char* name, const void* pointer, size_t size) {
  return api_call(name, [&](ApiCall& call) {
    const Allocation* allocation = live_allocation(call, pointer);
    require(memory_type(allocation) == cudaMemoryTypeManaged &&
                allocation->in_bounds(address_of(pointer), size),
            cudaErrorInvalidValue, "The range must lie in memory from cudaMallocManaged.");
  });
}

}  // namespace

cudaError_t cudaMalloc(void** devPtr, size_t size) {
  return api_call(__func__,
                  [&](ApiCall& call) { allocate(call, devPtr, MemoryKind::kDevice, size); });
}

cudaError_t cudaMallocAsync(void** devPtr, size_t size, cudaStream_t hStream) {
  return api_call(__func__, [&](ApiCall& call) {
    call.runtime.require_uncaptured(hStream, call.name);
    allocate(call, devPtr, MemoryKind::kDevice, size);
  });
}

cudaError_t cudaMallocManaged(void** devPtr, size_t size, unsigned flags) {
  return api_call(__func__, [&](ApiCall& call) {
    require(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost, cudaErrorInvalidValue,
            "The flag is cudaMemAttachGlobal or cudaMemAttachHost.");
    allocate(call, devPtr, MemoryKind::kManaged, size);
  });
}

cudaError_t cudaMallocPitch(void** devPtr, size_t* pitch, size_t width, size_t height) {
  return api_call(__func__, [&](ApiCall& call) {
    size_t& row_bytes = result(pitch);
    row_bytes = allocate_pitched(call, devPtr, width, height);
  });
}

cudaError_t cudaMalloc3D(cudaPitchedPtr* pitchedDevPtr, cudaExtent extent) {
  return api_call(__func__, [&](ApiCall& call) {
    cudaPitchedPtr& volume = result(pitchedDevPtr) = {nullptr, 0, extent.width, extent.height};
    volume.pitch = allocate_pitched(call, &volume.ptr, extent.width, extent.height * extent.depth);
  });
}

cudaError_t cudaMallocHost(void** ptr, size_t size) {
  return api_call(__func__, [&](ApiCall& call) { allocate(call, ptr, MemoryKind::kPinned, size); });
}

cudaError_t cudaHostAlloc(void** pHost, size_t size, unsigned /*flags*/) {
  return api_call(__func__,
                  [&](ApiCall& call) { allocate(call, pHost, MemoryKind::kPinned, size); });
}

cudaError_t cudaFree(void* devPtr) {
  return api_call(__func__, [&](ApiCall& call) {
    if (devPtr != nullptr) call.runtime.synchronize();
    release(call, devPtr, false);
  });
}

cudaError_t cudaFreeAsync(void* devPtr, cudaStream_t hStream) {
  return api_call(__func__, [&](ApiCall& call) {
    call.runtime.require_uncaptured(hStream, call.name);
    release(call, devPtr, false);
  });
}

cudaError_t cudaFreeHost(void* ptr) {
  return api_call(__func__, [&](ApiCall& call) {
    if (ptr != nullptr) call.runtime.synchronize();
    release(call, ptr, true);
  });
}

cudaError_t cudaHostRegister(void* ptr, size_t size, unsigned /*flags*/) {
  return api_call(__func__, [&](ApiCall& call) {
    const Allocation* known = live_allocation(call, ptr);
    require(
        ptr != nullptr && size != 0 && (known == nullptr || known->kind == MemoryKind::kRegistered),
        cudaErrorInvalidValue, "The range must be ordinary host memory, and not empty.");
    require(call.runtime.memory().register_host(ptr, size, call.site()),
            cudaErrorHostMemoryAlreadyRegistered, "The range is pinned already.");
  });
}

cudaError_t cudaHostUnregister(void* ptr) {
  return api_call(__func__, [&](ApiCall& call) {
    const Allocation* allocation = live_allocation(call, ptr);
    require(allocation != nullptr && allocation->kind == MemoryKind::kRegistered &&
                call.runtime.memory().release(address_of(ptr)),
            cudaErrorHostMemoryNotRegistered, "Pass the pointer that cudaHostRegister was given.");
  });
}

cudaError_t cudaHostGetDevicePointer(void** pDevice, void* pHost, unsigned /*flags*/) {
  return api_call(__func__, [&](ApiCall& call) {
    require(memory_type(live_allocation(call, pHost)) == cudaMemoryTypeHost, cudaErrorInvalidValue,
            "Only pinned memory, from cudaHostAlloc or cudaHostRegister, can be mapped.");
    result(pDevice) = pHost;
  });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* ptr) {
  return api_call(__func__, [&](ApiCall& call) {
    cudaPointerAttributes& answer = result(attributes) = {};
    answer.type = memory_type(live_allocation(call, ptr));
    const bool is_known = answer.type != cudaMemoryTypeUnregistered;
    answer.device = is_known ? 0 : cudaInvalidDeviceId;
    if (is_known) answer.devicePointer = const_cast<void*>(ptr);
    if (answer.type != cudaMemoryTypeDevice) answer.hostPointer = const_cast<void*>(ptr);
  });
}

cudaError_t cudaMemGetInfo(size_t* free, size_t* total) {
  return api_call(__func__, [&](ApiCall& call) {
    if (free != nullptr) *free = kDeviceMemoryBytes - call.runtime.memory().used_bytes();
    if (total != nullptr) *total = kDeviceMemoryBytes;
  });
}

#if CUDART_VERSION >= 13000
cudaError_t cudaMemPrefetchAsync(const void* devPtr, size_t count, cudaMemLocation, unsigned,
                                 cudaStream_t) {
  return managed_hint(__func__, devPtr, count);
}

cudaError_t cudaMemAdvise(const void* devPtr, size_t count, cudaMemoryAdvise, cudaMemLocation) {
  return managed_hint(__func__, devPtr, count);
}
#else
cudaError_t cudaMemPrefetchAsync(const void* devPtr, size_t count, int, cudaStream_t) {
  return managed_hint(__func__, devPtr, count);
}

cudaError_t cudaMemAdvise(const void* devPtr, size_t count, cudaMemoryAdvise, int) {
  return managed_hint(__func__, devPtr, count);
}
#endif

cudaError_t cudaStreamAttachMemAsync(cudaStream_t, void* devPtr, size_t length, unsigned) {
  return managed_hint(__func__, devPtr, length);
}

// There is one pool, which holds nothing back.
cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* memPool, int device) {
  return api_call(__func__, [&](ApiCall&) {
    require_device(device);
    result(memPool) = reinterpret_cast<cudaMemPool_t>(0x10);
  });
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t* memPool, int device) {
  return cudaDeviceGetDefaultMemPool(memPool, device);
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t, cudaMemPoolAttr, void*) { return cudaSuccess; }

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t, size_t) { return cudaSuccess; }

cudaError_t cudaMallocFromPoolAsync(void** ptr, size_t size, cudaMemPool_t, cudaStream_t stream) {
  return cudaMallocAsync(ptr, size, stream);
}
