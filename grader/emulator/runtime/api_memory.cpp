// Allocating, freeing and asking about memory.
#include <fmt/core.h>

#include "emulator/memory/wording.hpp"
#include "emulator/runtime/arrays.hpp"
#include "emulator/runtime/card.hpp"
#include "emulator/runtime/graphs.hpp"
#include "emulator/runtime/pace.hpp"

using namespace warplab::emulator;

namespace {

Address allocate_now(ApiCall& call, MemoryKind kind, size_t size, Address reserved = 0) {
  const Address address = call.runtime.memory().allocate(kind, size, call.site(), reserved);
  if (address == 0) {
    throw ApiFailure{cudaErrorMemoryAllocation,
                     fmt::format("The emulated card has {} GiB. A size that is negative or "
                                 "overflowed also ends up here.",
                                 kDeviceMemoryBytes >> 30)};
  }
  if (reserved == 0) pace_allocation(call, kind, size);
  call.counts().allocations += 1;
  call.counts().allocated_bytes += size;
  return address;
}

size_t allocate_pitched(ApiCall& call, void** pointer, size_t width, size_t rows) {
  const size_t pitch = (width + kPitchAlignment - 1) / kPitchAlignment * kPitchAlignment;
  size_t size = 0;
  if (pitch < width || __builtin_mul_overflow(pitch, rows, &size)) size = SIZE_MAX;
  allocate(call, pointer, MemoryKind::kDevice, size);
  return size == 0 ? 0 : pitch;
}

const Allocation& allocation_to_free(ApiCall& call, void* pointer, bool pinned) {
  DeviceMemory& memory = call.runtime.memory();
  const Allocation* allocation = memory.find(address_of(pointer));
  require(allocation != nullptr, cudaErrorInvalidValue,
          "The pointer did not come from CUDA: memory from malloc or new goes to free or delete.");
  if (!allocation->live) {
    call.fail({.kind = "use-after-free",
               .message = fmt::format("{} frees memory that {}", call.name,
                                      allocation->freed_by_reset ? "cudaDeviceReset already freed"
                                                                 : "was already freed"),
               .cause = std::string(
                   allocation->freed_by_reset
                       ? freed_cause(*allocation)
                       : "Two pointers, or two copies of an object, own the same allocation."),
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
  return *allocation;
}

cudaError_t wait_and_free(const char* name, void* pointer, bool pinned) {
  return api_call(name, [&](ApiCall& call) {
    if (pointer == nullptr) return;
    require_no_capture(call);
    call.runtime.synchronize(call.runtime.context.order.everything());
    const Allocation& allocation = allocation_to_free(call, pointer, pinned);
    pace_release(call, allocation);
    if (allocation.is_in_long_launch) call.runtime.memory().offer_address(allocation);
    call.runtime.memory().release(allocation.base, call.site());
  });
}

// To other streams, a buffer that comes or goes in one stream is written whole by that.
void record_whole(ApiCall& call, Queue queue, Window buffer) {
  record(call.runtime, queue, {call.name, call.site(), {{Use::kWrite, {}, {buffer}}}});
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
void require_managed(ApiCall& call, const void* pointer, size_t size) {
  const Allocation* allocation = live_allocation(call, pointer);
  require(memory_type(allocation) == cudaMemoryTypeManaged && size != 0 &&
              allocation->in_bounds(address_of(pointer), size),
          cudaErrorInvalidValue,
          "The range must lie in memory from cudaMallocManaged, and not be empty.");
}

cudaError_t prefetch(const void* pointer, size_t size, int device, cudaStream_t stream) {
  return api_call("cudaMemPrefetchAsync", [&](ApiCall& call) {
    require_managed(call, pointer, size);
    Allocation& allocation = *call.runtime.memory().find(address_of(pointer));
    if (device == cudaCpuDeviceId) {
      allocation.has_moved_to_card = false;
      return;
    }
    require_device(device);
    record(call.runtime, call.runtime.stream(stream).queue, {call.name, call.site()},
           pace_prefetch(call, allocation));
  });
}

cudaError_t advise(const void* pointer, size_t size, cudaMemoryAdvise advice, int device) {
  return api_call("cudaMemAdvise", [&](ApiCall& call) {
    require_managed(call, pointer, size);
    require(advice >= cudaMemAdviseSetReadMostly && advice <= cudaMemAdviseUnsetAccessedBy,
            cudaErrorInvalidValue, "No such advice exists.");
    const bool names_a_device =
        advice == cudaMemAdviseSetPreferredLocation || advice >= cudaMemAdviseSetAccessedBy;
    require(!names_a_device || device == 0 || device == cudaCpuDeviceId, cudaErrorInvalidValue,
            "There is one device, and its number is 0.");
  });
}

}  // namespace

void warplab::emulator::allocate(ApiCall& call, void** pointer, MemoryKind kind, size_t size) {
  result(pointer) = nullptr;
  require_no_capture(call);
  if (size != 0) *pointer = pointer_to(allocate_now(call, kind, size));
}

Work warplab::emulator::allocation_work(ApiCall& call, void*& pointer, size_t size) {
  require_standalone(call);
  require(size - 1 < kDeviceMemoryBytes,
          size == 0 ? cudaErrorInvalidValue : cudaErrorMemoryAllocation,
          "The size is 0, or more than the card has.");
  pointer = pointer_to(call.runtime.memory().reserve(size));
  return [pointer, size](ApiCall& launcher, Queue queue) {
    if (live_allocation(launcher, pointer) == nullptr)
      allocate_now(launcher, MemoryKind::kDevice, size, address_of(pointer));
    launcher.runtime.context.graph_allocations.insert(address_of(pointer));
    record_whole(launcher, queue, {address_of(pointer), size});
  };
}

cudaError_t cudaMalloc(void** devPtr, size_t size) {
  return api_call(__func__,
                  [&](ApiCall& call) { allocate(call, devPtr, MemoryKind::kDevice, size); });
}

cudaError_t cudaMallocAsync(void** devPtr, size_t size, cudaStream_t hStream) {
  return api_call(__func__, [&](ApiCall& call) {
    const Stream& stream = usable_stream(call, hStream);
    if (stream.captured) return submit(call, hStream, allocation_work(call, result(devPtr), size));
    allocate(call, devPtr, MemoryKind::kDevice, size);
    if (size != 0) record_whole(call, stream.queue, {address_of(*devPtr), size});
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

cudaError_t cudaHostAlloc(void** pHost, size_t size, unsigned flags) {
  return api_call(__func__, [&](ApiCall& call) {
    result(pHost) = nullptr;
    require(flags <= (cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined),
            cudaErrorInvalidValue, "The flags are not those of cudaHostAlloc.");
    allocate(call, pHost, MemoryKind::kPinned, size);
  });
}

cudaError_t cudaFree(void* devPtr) { return wait_and_free(__func__, devPtr, false); }

cudaError_t cudaFreeHost(void* ptr) { return wait_and_free(__func__, ptr, true); }

cudaError_t cudaFreeAsync(void* devPtr, cudaStream_t hStream) {
  return api_call(__func__, [&](ApiCall& call) {
    if (usable_stream(call, hStream).captured) require_standalone(call);
    submit(call, hStream, [devPtr](ApiCall& doer, Queue queue) {
      if (devPtr == nullptr) return;
      const Allocation& allocation = allocation_to_free(doer, devPtr, false);
      record_whole(doer, queue, {allocation.base, allocation.size});
      doer.runtime.memory().release(allocation.base, doer.site());
    });
  });
}

cudaError_t cudaHostRegister(void* ptr, size_t size, unsigned flags) {
  return api_call(__func__, [&](ApiCall& call) {
    require(flags < 2 * cudaHostRegisterReadOnly, cudaErrorInvalidValue,
            "The flags are not those of cudaHostRegister.");
    require(ptr != nullptr && size != 0 && size <= kDeviceMemoryBytes &&
                !kDeviceWindow.holds(address_of(ptr)),
            cudaErrorInvalidValue, "The range must be ordinary host memory, and not empty.");
    require(call.runtime.memory().register_host({address_of(ptr), size}, call.site()),
            cudaErrorHostMemoryAlreadyRegistered, "The range is pinned already.");
    pace_allocation(call, MemoryKind::kRegistered, size);
  });
}

cudaError_t cudaHostUnregister(void* ptr) {
  return api_call(__func__, [&](ApiCall& call) {
    call.runtime.wait_for(call.runtime.context.order.everything());
    const Allocation* allocation = live_allocation(call, ptr);
    require(allocation != nullptr && allocation->kind == MemoryKind::kRegistered &&
                call.runtime.memory().release(address_of(ptr)),
            cudaErrorHostMemoryNotRegistered, "Pass the pointer that cudaHostRegister was given.");
  });
}

cudaError_t cudaHostGetDevicePointer(void** pDevice, void* pHost, unsigned flags) {
  return api_call(__func__, [&](ApiCall& call) {
    require(flags == 0, cudaErrorInvalidValue, "The flags must be 0.");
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
cudaError_t cudaMemPrefetchAsync(const void* devPtr, size_t count, cudaMemLocation location,
                                 unsigned, cudaStream_t stream) {
  return prefetch(devPtr, count,
                  location.type == cudaMemLocationTypeDevice ? location.id : cudaCpuDeviceId,
                  stream);
}

cudaError_t cudaMemAdvise(const void* devPtr, size_t count, cudaMemoryAdvise advice,
                          cudaMemLocation location) {
  return advise(devPtr, count, advice,
                location.type == cudaMemLocationTypeDevice ? location.id : 0);
}
#else
cudaError_t cudaMemPrefetchAsync(const void* devPtr, size_t count, int dstDevice,
                                 cudaStream_t stream) {
  return prefetch(devPtr, count, dstDevice, stream);
}

cudaError_t cudaMemAdvise(const void* devPtr, size_t count, cudaMemoryAdvise advice, int device) {
  return advise(devPtr, count, advice, device);
}
#endif

cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void* devPtr, size_t length,
                                     unsigned flags) {
  return api_call(__func__, [&](ApiCall& call) {
    const Allocation* allocation = live_allocation(call, devPtr);
    require(memory_type(allocation) == cudaMemoryTypeManaged &&
                allocation->base == address_of(devPtr) &&
                (length == 0 || length == allocation->size),
            cudaErrorInvalidValue,
            "The range must be a whole allocation from cudaMallocManaged; a length of 0 means that "
            "too.");
    require(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost ||
                (flags == cudaMemAttachSingle && call.runtime.stream(stream).queue.id != 0),
            cudaErrorInvalidValue,
            "The flag is cudaMemAttachGlobal, cudaMemAttachHost or, with a stream of your own, "
            "cudaMemAttachSingle.");
  });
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

// Graphs hold nothing back either, so every attribute is what they use now.
cudaError_t cudaDeviceGetGraphMemAttribute(int device, cudaGraphMemAttributeType, void* value) {
  return api_call(__func__, [&](ApiCall& call) {
    require_device(device);
    require(value != nullptr, cudaErrorInvalidValue, "The pointer for the result is null.");
    std::uint64_t bytes = 0;
    for (const Address base : call.runtime.context.graph_allocations) {
      if (const Allocation* allocation = live_allocation(call, pointer_to(base)))
        bytes += allocation->size;
    }
    call.runtime.program.write(address_of(value), std::as_bytes(std::span(&bytes, 1)));
  });
}

cudaError_t cudaDeviceGraphMemTrim(int device) {
  return api_call(__func__, [&](ApiCall&) { require_device(device); });
}
