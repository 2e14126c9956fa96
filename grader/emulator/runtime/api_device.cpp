// Choosing, configuring, waiting for and resetting the one device; and its last error.
#include <bit>

#include "emulator/runtime/queueing.hpp"
#include "host/error_names.hpp"

using namespace warplab::emulator;

namespace {

constexpr size_t kMostStackBytes = 512 << 10;
constexpr size_t kMostFetchBytes = 128;

template <class T>
cudaError_t answer_with(const char* name, T* out, T value) {
  return query_call(name, [&](ApiCall&) { result(out) = value; });
}

size_t& limit_of(ApiCall& call, cudaLimit limit) {
  const auto entry = call.runtime.context.limits.find(limit);
  require(entry != call.runtime.context.limits.end(),
          limit == cudaLimitDevRuntimeSyncDepth ? cudaErrorUnsupportedLimit : cudaErrorInvalidValue,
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
  return api_call(__func__, [&](ApiCall& call) {
    require((flags & ~cudaDeviceMask) == 0 && std::popcount(flags & cudaDeviceScheduleMask) <= 1,
            cudaErrorInvalidValue, "The flags are not those of a device.");
    call.runtime.context.flags = flags;
  });
}

cudaError_t cudaGetDeviceFlags(unsigned* flags) {
  return api_call(__func__, [&](ApiCall& call) {
    result(flags) = call.runtime.context.flags | cudaDeviceMapHost;
  });
}

cudaError_t cudaDeviceSynchronize() {
  return api_call(__func__, [](ApiCall& call) {
    require_no_capture(call);
    call.runtime.synchronize(call.runtime.context.order.everything());
  });
}

cudaError_t cudaDeviceReset() {
  return query_call(__func__, [](ApiCall& call) {
    Runtime& runtime = call.runtime;
    runtime.wait_for(runtime.context.order.everything());
    runtime.flush_device_output();
    runtime.gpu.reset(call.site());
    const bool has_failed = runtime.context.pending_fault != cudaSuccess;
    runtime.context = {};
    // A process in which a kernel has failed cannot have the card again.
    if (has_failed)
      runtime.context.pending_fault = runtime.context.sticky_error = cudaErrorDevicesUnavailable;
  });
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
  return api_call(__func__, [&](ApiCall& call) {
    size_t& kept = limit_of(call, limit);
    require(!call.runtime.context.limits_in_use.contains(limit), cudaErrorInvalidValue,
            "The size is fixed once a kernel has used it: set it first.");
    require(limit != cudaLimitStackSize || value <= kMostStackBytes, cudaErrorInvalidValue,
            "A thread's stack has at most 512 KiB.");
    require(limit != cudaLimitMaxL2FetchGranularity || value <= kMostFetchBytes,
            cudaErrorInvalidValue, "The most is 128 bytes.");
    kept = value;
  });
}

cudaError_t cudaDeviceGetLimit(size_t* pValue, cudaLimit limit) {
  return api_call(__func__, [&](ApiCall& call) { result(pValue) = limit_of(call, limit); });
}

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache cacheConfig) {
  return api_call(__func__, [&](ApiCall& call) {
    require_cache_config(cacheConfig);
    call.runtime.context.cache_config = cacheConfig;
  });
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

// The worker's own checks must not hide that the program ignored an error.
cudaError_t cudaPeekAtLastError() {
  const ApiCall call(__func__);
  if (call.site() != 0) call.runtime.reporter.note_seen(call.runtime.last_error);
  return call.runtime.last_error;
}

cudaError_t cudaGetLastError() {
  const cudaError_t status = cudaPeekAtLastError();
  Runtime::instance().last_error = cudaSuccess;
  return status;
}

const char* cudaGetErrorName(cudaError_t error) { return warplab::host::error_name(error); }
const char* cudaGetErrorString(cudaError_t error) { return warplab::host::error_text(error); }
