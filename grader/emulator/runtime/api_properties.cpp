// How the emulated card describes itself.
#include <cmath>
#include <cstring>

#include "emulator/runtime/card.hpp"
#include "emulator/runtime/runtime.hpp"

using namespace warplab::emulator;

namespace {

// Calls set(attribute, member, value) for each property that is not 0.
void describe_card(cudaDeviceProp& card, auto set) {
  const warplab::estimate::Card& model = warplab::estimate::emulated_card();
  set(cudaDevAttrComputeCapabilityMajor, card.major, 8);
  set(cudaDevAttrMultiProcessorCount, card.multiProcessorCount, model.multiprocessors);
  set(cudaDevAttrWarpSize, card.warpSize, warplab::estimate::kWarpThreads);
  set(cudaDevAttrMaxThreadsPerBlock, card.maxThreadsPerBlock, kMaxBlockThreads);
  for (int axis = 0; axis < 3; ++axis) {
    set(cudaDevAttrMaxBlockDimX + axis, card.maxThreadsDim[axis], kMaxBlockShape[axis]);
    set(cudaDevAttrMaxGridDimX + axis, card.maxGridSize[axis], kMaxGridShape[axis]);
  }
  set(cudaDevAttrMaxThreadsPerMultiProcessor, card.maxThreadsPerMultiProcessor,
      model.resident_threads);
  set(cudaDevAttrMaxBlocksPerMultiprocessor, card.maxBlocksPerMultiProcessor,
      model.resident_blocks);
  set(cudaDevAttrMaxSharedMemoryPerBlock, card.sharedMemPerBlock, kDefaultSharedBytes);
  set(cudaDevAttrMaxSharedMemoryPerBlockOptin, card.sharedMemPerBlockOptin,
      model.most_shared_bytes_of_a_block());
  set(cudaDevAttrMaxSharedMemoryPerMultiprocessor, card.sharedMemPerMultiprocessor,
      model.shared_bytes);
  set(cudaDevAttrReservedSharedMemoryPerBlock, card.reservedSharedMemPerBlock,
      warplab::estimate::kReservedSharedBytes);
  set(cudaDevAttrTotalConstantMemory, card.totalConstMem, 65536);
  set(cudaDevAttrMaxRegistersPerBlock, card.regsPerBlock, warplab::estimate::kRegisters);
  set(cudaDevAttrMaxRegistersPerMultiprocessor, card.regsPerMultiprocessor,
      warplab::estimate::kRegisters);
  set(cudaDevAttrMaxPitch, card.memPitch, INT32_MAX);
  set(cudaDevAttrTextureAlignment, card.textureAlignment, kPitchAlignment);
  set(cudaDevAttrTexturePitchAlignment, card.texturePitchAlignment, kTexturePitchAlignment);
  set(cudaDevAttrL2CacheSize, card.l2CacheSize, model.l2_bytes);
  set(cudaDevAttrMaxPersistingL2CacheSize, card.persistingL2CacheMaxSize, model.l2_bytes / 8 * 5);
  set(cudaDevAttrMaxAccessPolicyWindowSize, card.accessPolicyMaxWindowSize, 128 << 20);
  set(cudaDevAttrGlobalMemoryBusWidth, card.memoryBusWidth, model.memory_bus_bits);
  set(cudaDevAttrAsyncEngineCount, card.asyncEngineCount, 2);
  set(cudaDevAttrConcurrentKernels, card.concurrentKernels, 1);
  set(cudaDevAttrCanMapHostMemory, card.canMapHostMemory, 1);
  set(cudaDevAttrUnifiedAddressing, card.unifiedAddressing, 1);
  set(cudaDevAttrManagedMemory, card.managedMemory, 1);
  set(cudaDevAttrConcurrentManagedAccess, card.concurrentManagedAccess, 1);
  set(cudaDevAttrCooperativeLaunch, card.cooperativeLaunch, 1);
  set(cudaDevAttrStreamPrioritiesSupported, card.streamPrioritiesSupported, 1);
  set(cudaDevAttrGlobalL1CacheSupported, card.globalL1CacheSupported, 1);
  set(cudaDevAttrLocalL1CacheSupported, card.localL1CacheSupported, 1);
  set(cudaDevAttrComputePreemptionSupported, card.computePreemptionSupported, 1);
  set(cudaDevAttrHostRegisterSupported, card.hostRegisterSupported, 1);
  set(cudaDevAttrCanUseHostPointerForRegisteredMem, card.canUseHostPointerForRegisteredMem, 1);
  set(cudaDevAttrMemoryPoolsSupported, card.memoryPoolsSupported, 1);
#if CUDART_VERSION < 13000
  auto& with_clocks = card;
#else
  struct {
    int clockRate, memoryClockRate, deviceOverlap, singleToDoublePrecisionPerfRatio;
  } with_clocks{};
#endif
  set(cudaDevAttrClockRate, with_clocks.clockRate, model.hertz / 1000);
  set(cudaDevAttrMemoryClockRate, with_clocks.memoryClockRate, model.memory_hertz / 1000);
  set(cudaDevAttrGpuOverlap, with_clocks.deviceOverlap, 1);
  set(cudaDevAttrSingleToDoublePrecisionPerfRatio, with_clocks.singleToDoublePrecisionPerfRatio,
      std::lround(model.double_cycles / model.float_cycles));
}

}  // namespace

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* prop, int device) {
  return query_call("cudaGetDeviceProperties", [&](ApiCall&) {
    require_device(device);
    cudaDeviceProp& card = result(prop) = {};
    std::strcpy(card.name, "Warplab emulator");
    card.totalGlobalMem = kDeviceMemoryBytes;
    describe_card(card,
                  []<class T>(int, T& member, auto value) { member = static_cast<T>(value); });
  });
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attr, int device) {
  return query_call(__func__, [&](ApiCall&) {
    require_device(device);
    require(attr > 0 && attr < cudaDevAttrMax, cudaErrorInvalidValue, "No such attribute exists.");
    result(value) = 0;
    cudaDeviceProp unused{};
    describe_card(unused, [&](int attribute, auto&, auto known) {
      if (attribute == attr) *value = static_cast<int>(known);
    });
  });
}

cudaError_t cudaDeviceGetP2PAttribute(int*, cudaDeviceP2PAttr, int, int) {
  return query_call(__func__, [](ApiCall&) {
    throw ApiFailure{cudaErrorInvalidDevice, "It needs two devices, and there is one."};
  });
}
