// Runtime functions that the worker exports, so that a module's calls pass through here on their
// way to the real ones. They give the same account of a task on a card as on the emulator.
#include <algorithm>

#include "worker/bytes.hpp"
#include "worker/ledger.hpp"
#include "worker/runtime.hpp"

namespace warplab {

Ledger& ledger() {
  // Never destroyed: a module's static destructors may still call the runtime.
  static Ledger* const kept = new Ledger;
  return *kept;
}

namespace {

constexpr std::size_t kLargestCopyWhenSampling = 1 << 20;

// These count an operation, and say whether to carry it out.

bool admit_allocation() {
  return ++ledger().usage.allocations != ledger().settings.failing_allocation;
}

bool admit_launch(dim3 grid, dim3 block, std::size_t shared_bytes) {
  Usage& usage = ledger().usage;
  ++usage.launches;
  usage.threads = std::max(usage.threads,
                           std::uint64_t{grid.x} * grid.y * grid.z * block.x * block.y * block.z);
  usage.dynamic_shared_bytes = std::max<std::uint64_t>(usage.dynamic_shared_bytes, shared_bytes);
  return !ledger().settings.drop_launches;
}

bool admit_bytes(std::size_t bytes) {
  return ledger().settings.sample_work == 0 || bytes <= kLargestCopyWhenSampling;
}

bool admit_fill(std::size_t bytes) {
  ++ledger().usage.device_operations;
  ledger().usage.device_bytes += bytes;
  return admit_bytes(bytes);
}

bool is_on_device(const void* pointer) {
  cudaPointerAttributes attributes{};
  return REAL(cudaPointerGetAttributes)(&attributes, pointer) == cudaSuccess &&
         attributes.type == cudaMemoryTypeDevice;
}

// A null end stands for a symbol. The stated direction is not trusted: the runtime ignores it too.
bool admit_copy(const void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind) {
  const bool within_device = (kind == cudaMemcpyDeviceToDevice || kind == cudaMemcpyDefault) &&
                             (to == nullptr || is_on_device(to)) &&
                             (from == nullptr || is_on_device(from));
  if (within_device) return admit_fill(2 * bytes);
  ++ledger().usage.transfers;
  ledger().usage.host_bytes += bytes;
  return admit_bytes(bytes);
}

cudaError_t note_allocation(cudaError_t status, void* const* pointer, std::size_t bytes) {
  if (status == cudaSuccess && *pointer != nullptr) {
    ledger().device_allocations[reinterpret_cast<Address>(*pointer)] = bytes;
    ledger().usage.allocated_bytes += bytes;
  }
  // At once, because the code may well exit now.
  if (status == cudaErrorMemoryAllocation) {
    ledger().channel->write_all(bytes_of(Reply{kNoRoomNotice, bytes}));
  }
  return status;
}

// Memory that the host can reach is listed with no size: it can leak, but is not the device's.
cudaError_t note_shared_allocation(cudaError_t status, void* const* pointer, std::size_t bytes) {
  ++ledger().usage.allocations;
  ledger().usage.host_bytes += bytes;
  return note_allocation(status, pointer, 0);
}

cudaError_t note_free(cudaError_t status, const void* pointer) {
  if (status == cudaSuccess) {
    ledger().usage.frees += ledger().device_allocations.erase(reinterpret_cast<Address>(pointer));
  }
  return status;
}

}  // namespace
}  // namespace warplab

using namespace warplab;

#pragma GCC visibility push(default)
extern "C" {

void __cudaRegisterFunction(void** image, const char* handle, char* device_function,
                            const char* name, int thread_limit, void* thread, void* block,
                            void* block_size, void* grid_size, int* warp_size) {
  ledger().kernels[name] = handle;
  REAL(__cudaRegisterFunction)
  (image, handle, device_function, name, thread_limit, thread, block, block_size, grid_size,
   warp_size);
}

void __cudaRegisterVar(void** image, char* handle, char* device_address, const char* name,
                       int external, size_t bytes, int constant, int global) {
  ledger().variables[name] = {handle, bytes, constant != 0};
  REAL(__cudaRegisterVar)(image, handle, device_address, name, external, bytes, constant, global);
}

cudaError_t __cudaLaunchKernel(void* kernel, dim3 grid, dim3 block, void** arguments, size_t shared,
                               cudaStream_t stream) {
  if (!admit_launch(grid, block, shared)) return cudaSuccess;
  return REAL(__cudaLaunchKernel)(kernel, grid, block, arguments, shared, stream);
}

cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                             size_t shared, cudaStream_t stream) {
  if (!admit_launch(grid, block, shared)) return cudaSuccess;
  return REAL(cudaLaunchKernel)(kernel, grid, block, arguments, shared, stream);
}

cudaError_t cudaLaunchCooperativeKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                                        size_t shared, cudaStream_t stream) {
  if (!admit_launch(grid, block, shared)) return cudaSuccess;
  return REAL(cudaLaunchCooperativeKernel)(kernel, grid, block, arguments, shared, stream);
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* shape, const void* kernel,
                                void** arguments) {
  if (!admit_launch(shape->gridDim, shape->blockDim, shape->dynamicSmemBytes)) return cudaSuccess;
  return REAL(cudaLaunchKernelExC)(shape, kernel, arguments);
}

cudaError_t cudaMalloc(void** pointer, size_t bytes) {
  if (!admit_allocation()) return cudaErrorMemoryAllocation;
  return note_allocation(REAL(cudaMalloc)(pointer, bytes), pointer, bytes);
}

cudaError_t cudaMallocAsync(void** pointer, size_t bytes, cudaStream_t stream) {
  if (!admit_allocation()) return cudaErrorMemoryAllocation;
  return note_allocation(REAL(cudaMallocAsync)(pointer, bytes, stream), pointer, bytes);
}

cudaError_t cudaMallocPitch(void** pointer, size_t* pitch, size_t width, size_t height) {
  if (!admit_allocation()) return cudaErrorMemoryAllocation;
  const cudaError_t status = REAL(cudaMallocPitch)(pointer, pitch, width, height);
  return note_allocation(status, pointer, *pitch * height);
}

cudaError_t cudaMallocManaged(void** pointer, size_t bytes, unsigned flags) {
  return note_shared_allocation(REAL(cudaMallocManaged)(pointer, bytes, flags), pointer, bytes);
}

cudaError_t cudaMallocHost(void** pointer, size_t bytes) {
  return note_shared_allocation(REAL(cudaMallocHost)(pointer, bytes), pointer, bytes);
}

cudaError_t cudaHostAlloc(void** pointer, size_t bytes, unsigned flags) {
  return note_shared_allocation(REAL(cudaHostAlloc)(pointer, bytes, flags), pointer, bytes);
}

cudaError_t cudaHostRegister(void* pointer, size_t bytes, unsigned flags) {
  ledger().usage.host_bytes += bytes;
  return REAL(cudaHostRegister)(pointer, bytes, flags);
}

cudaError_t cudaFree(void* pointer) { return note_free(REAL(cudaFree)(pointer), pointer); }

cudaError_t cudaFreeHost(void* pointer) {
  ++ledger().usage.unpinnings;
  return note_free(REAL(cudaFreeHost)(pointer), pointer);
}

cudaError_t cudaHostUnregister(void* pointer) {
  ++ledger().usage.unpinnings;
  return REAL(cudaHostUnregister)(pointer);
}

cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream) {
  return note_free(REAL(cudaFreeAsync)(pointer, stream), pointer);
}

cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
  if (!admit_copy(to, from, bytes, kind)) return cudaSuccess;
  return REAL(cudaMemcpy)(to, from, bytes, kind);
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  if (!admit_copy(to, from, bytes, kind)) return cudaSuccess;
  return REAL(cudaMemcpyAsync)(to, from, bytes, kind, stream);
}

cudaError_t cudaMemcpy2D(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                         size_t width, size_t height, cudaMemcpyKind kind) {
  if (!admit_copy(to, from, width * height, kind)) return cudaSuccess;
  return REAL(cudaMemcpy2D)(to, to_pitch, from, from_pitch, width, height, kind);
}

cudaError_t cudaMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                              size_t width, size_t height, cudaMemcpyKind kind,
                              cudaStream_t stream) {
  if (!admit_copy(to, from, width * height, kind)) return cudaSuccess;
  return REAL(cudaMemcpy2DAsync)(to, to_pitch, from, from_pitch, width, height, kind, stream);
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* from, size_t bytes, size_t offset,
                               cudaMemcpyKind kind) {
  if (!admit_copy(nullptr, from, bytes, kind)) return cudaSuccess;
  return REAL(cudaMemcpyToSymbol)(symbol, from, bytes, offset, kind);
}

cudaError_t cudaMemcpyFromSymbol(void* to, const void* symbol, size_t bytes, size_t offset,
                                 cudaMemcpyKind kind) {
  if (!admit_copy(to, nullptr, bytes, kind)) return cudaSuccess;
  return REAL(cudaMemcpyFromSymbol)(to, symbol, bytes, offset, kind);
}

cudaError_t cudaMemset(void* to, int value, size_t bytes) {
  return admit_fill(bytes) ? REAL(cudaMemset)(to, value, bytes) : cudaSuccess;
}

cudaError_t cudaMemsetAsync(void* to, int value, size_t bytes, cudaStream_t stream) {
  return admit_fill(bytes) ? REAL(cudaMemsetAsync)(to, value, bytes, stream) : cudaSuccess;
}

cudaError_t cudaDeviceSynchronize() {
  ++ledger().usage.waits;
  return REAL(cudaDeviceSynchronize)();
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  ++ledger().usage.waits;
  return REAL(cudaStreamSynchronize)(stream);
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  ++ledger().usage.waits;
  return REAL(cudaEventSynchronize)(event);
}

// Every stream is made a blocking one, so that the timer's events enclose its work.
cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned /*flags*/) {
  return REAL(cudaStreamCreateWithFlags)(stream, cudaStreamDefault);
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned /*flags*/, int priority) {
  return REAL(cudaStreamCreateWithPriority)(stream, cudaStreamDefault, priority);
}

}  // extern "C"
#pragma GCC visibility pop
