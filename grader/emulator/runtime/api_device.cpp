// Choosing, configuring, waiting for and resetting the one device.
#include "emulator/runtime/runtime.hpp"

using namespace warplab::emulator;

namespace {

template <class T>
cudaError_t answer_with(const char* name, T* out, T value) {
  return query_call(name, [&](ApiCall&) { result(out) = value; });
}

size_t& limit_of(ApiCall& call, cudaLimit limit) {
  const auto entry = call.runtime.context.limits.find(limit);
  require(entry != call.runtime.context.limits.end(), cudaErrorUnsupportedLimit,
          "The emulated card has no such limit.");
  return entry->second;
}

}  // namespace

cudaError_t cudaGetDeviceCount(int* count) { return answer_with(__func__, count, 1); }

cudaError_t cudaGetDevice(int* device) { return answer_with(__func__, device, 0); }

cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp*) {
  return answer_with(__func__, device, 0);
}

cudaError_t cudaDriverGetVersion(int* driverVersion) {
  return answer_with(__func__, driverVersion, CUDART_VERSION);
}

cudaError_t cudaRuntimeGetVersion(int* runtimeVersion) {
  return answer_with(__func__, runtimeVersion, CUDART_VERSION);
}

cudaError_t cudaSetDevice(int device) {
  return query_call(__func__, [&](ApiCall&) { require_device(device); });
}

cudaError_t cudaInitDevice(int device, unsigned, unsigned) { return cudaSetDevice(device); }

cudaError_t cudaSetDeviceFlags(unsigned flags) {
  return api_call(__func__, [&](ApiCall& call) { call.runtime.context.flags = flags; });
}

cudaError_t cudaGetDeviceFlags(unsigned* flags) {
  return api_call(__func__, [&](ApiCall& call) {
    result(flags) = call.runtime.context.flags | cudaDeviceMapHost;
  });
}

cudaError_t cudaDeviceSynchronize() {
  return api_call(__func__, [](ApiCall& call) { call.runtime.synchronize(); });
}

cudaError_t cudaDeviceReset() {
  return query_call(__func__, [](ApiCall& call) {
    call.runtime.flush_device_output();
    call.runtime.unawaited.clear();
    call.runtime.device.reset();
    call.runtime.context = {};
  });
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
  return api_call(__func__, [&](ApiCall& call) { limit_of(call, limit) = value; });
}

cudaError_t cudaDeviceGetLimit(size_t* pValue, cudaLimit limit) {
  return api_call(__func__, [&](ApiCall& call) { result(pValue) = limit_of(call, limit); });
}

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache cacheConfig) {
  return api_call(__func__,
                  [&](ApiCall& call) { call.runtime.context.cache_config = cacheConfig; });
}

cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache* pCacheConfig) {
  return api_call(__func__,
                  [&](ApiCall& call) { result(pCacheConfig) = call.runtime.context.cache_config; });
}

// Banks are four bytes wide on every card since Maxwell, whatever is asked for.
cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig) { return cudaSuccess; }

cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig* pConfig) {
  return answer_with(__func__, pConfig, cudaSharedMemBankSizeFourByte);
}

cudaError_t cudaDeviceCanAccessPeer(int* canAccessPeer, int device, int peerDevice) {
  return query_call(__func__, [&](ApiCall&) {
    require_device(device);
    require_device(peerDevice);
    result(canAccessPeer) = 0;
  });
}

cudaError_t cudaDeviceEnablePeerAccess(int peerDevice, unsigned /*flags*/) {
  return api_call(__func__, [&](ApiCall&) {
    require_device(peerDevice);
    throw ApiFailure{cudaErrorPeerAccessUnsupported, "A device is not its own peer."};
  });
}

cudaError_t cudaDeviceDisablePeerAccess(int peerDevice) {
  return api_call(__func__, [&](ApiCall&) {
    require_device(peerDevice);
    throw ApiFailure{cudaErrorPeerAccessNotEnabled, "A device is not its own peer."};
  });
}

// The names that older textbooks use.
extern "C" cudaError_t cudaThreadSynchronize() { return cudaDeviceSynchronize(); }
extern "C" cudaError_t cudaThreadExit() { return cudaDeviceReset(); }

// These only mark a range for a profiler.
extern "C" cudaError_t cudaProfilerStart() { return cudaSuccess; }
extern "C" cudaError_t cudaProfilerStop() { return cudaSuccess; }
