#include "host/error_names.hpp"

namespace warplab::host {
namespace {

struct ErrorWords {
  cudaError_t status;
  const char* name;
  const char* text;
};

#define WARPLAB_ERROR(status, text) {status, #status, text}
constexpr ErrorWords kErrorWords[] = {
    WARPLAB_ERROR(cudaSuccess, "no error"),
    WARPLAB_ERROR(cudaErrorInvalidValue, "invalid argument"),
    WARPLAB_ERROR(cudaErrorMemoryAllocation, "out of memory"),
    WARPLAB_ERROR(cudaErrorInitializationError, "initialization error"),
    WARPLAB_ERROR(cudaErrorCudartUnloading, "driver shutting down"),
    WARPLAB_ERROR(cudaErrorInvalidConfiguration, "invalid configuration argument"),
    WARPLAB_ERROR(cudaErrorInvalidPitchValue, "invalid pitch argument"),
    WARPLAB_ERROR(cudaErrorInvalidSymbol, "invalid device symbol"),
    WARPLAB_ERROR(cudaErrorInvalidHostPointer, "invalid host pointer"),
    WARPLAB_ERROR(cudaErrorInvalidDevicePointer, "invalid device pointer"),
    WARPLAB_ERROR(cudaErrorInvalidChannelDescriptor, "invalid channel descriptor"),
    WARPLAB_ERROR(cudaErrorInvalidMemcpyDirection, "invalid copy direction for memcpy"),
    WARPLAB_ERROR(cudaErrorInvalidFilterSetting,
                  "linear filtering not supported for non-float type"),
    WARPLAB_ERROR(cudaErrorInvalidNormSetting,
                  "read as normalized float not supported for data type"),
    WARPLAB_ERROR(cudaErrorInsufficientDriver,
                  "CUDA driver version is insufficient for CUDA runtime version"),
    WARPLAB_ERROR(cudaErrorDevicesUnavailable, "CUDA-capable device(s) is/are busy or unavailable"),
    WARPLAB_ERROR(cudaErrorMissingConfiguration, "__global__ function call is not configured"),
    WARPLAB_ERROR(cudaErrorInvalidDeviceFunction, "invalid device function"),
    WARPLAB_ERROR(cudaErrorNoDevice, "no CUDA-capable device is detected"),
    WARPLAB_ERROR(cudaErrorInvalidDevice, "invalid device ordinal"),
    WARPLAB_ERROR(cudaErrorInvalidKernelImage, "device kernel image is invalid"),
    WARPLAB_ERROR(cudaErrorDeviceUninitialized, "invalid device context"),
    WARPLAB_ERROR(cudaErrorNoKernelImageForDevice,
                  "no kernel image is available for execution on the device"),
    WARPLAB_ERROR(cudaErrorUnsupportedLimit, "limit is not supported on this architecture"),
    WARPLAB_ERROR(cudaErrorPeerAccessUnsupported,
                  "peer access is not supported between these two devices"),
    WARPLAB_ERROR(cudaErrorInvalidPtx, "a PTX JIT compilation failed"),
    WARPLAB_ERROR(cudaErrorUnsupportedPtxVersion,
                  "the provided PTX was compiled with an unsupported toolchain."),
    WARPLAB_ERROR(cudaErrorInvalidResourceHandle, "invalid resource handle"),
    WARPLAB_ERROR(cudaErrorIllegalState, "the operation cannot be performed in the present state"),
    WARPLAB_ERROR(cudaErrorSymbolNotFound, "named symbol not found"),
    WARPLAB_ERROR(cudaErrorNotReady, "device not ready"),
    WARPLAB_ERROR(cudaErrorIllegalAddress, "an illegal memory access was encountered"),
    WARPLAB_ERROR(cudaErrorLaunchOutOfResources, "too many resources requested for launch"),
    WARPLAB_ERROR(cudaErrorLaunchTimeout, "the launch timed out and was terminated"),
    WARPLAB_ERROR(cudaErrorPeerAccessAlreadyEnabled, "peer access is already enabled"),
    WARPLAB_ERROR(cudaErrorPeerAccessNotEnabled, "peer access has not been enabled"),
    WARPLAB_ERROR(cudaErrorSetOnActiveProcess, "cannot set while device is active in this process"),
    WARPLAB_ERROR(cudaErrorContextIsDestroyed, "context is destroyed"),
    WARPLAB_ERROR(cudaErrorAssert, "device-side assert triggered"),
    WARPLAB_ERROR(cudaErrorHostMemoryAlreadyRegistered,
                  "part or all of the requested memory range is already mapped"),
    WARPLAB_ERROR(cudaErrorHostMemoryNotRegistered,
                  "pointer does not correspond to a registered memory region"),
    WARPLAB_ERROR(cudaErrorHardwareStackError, "hardware stack error"),
    WARPLAB_ERROR(cudaErrorIllegalInstruction, "an illegal instruction was encountered"),
    WARPLAB_ERROR(cudaErrorMisalignedAddress, "misaligned address"),
    WARPLAB_ERROR(cudaErrorInvalidAddressSpace,
                  "operation not supported on global/shared address space"),
    WARPLAB_ERROR(cudaErrorInvalidPc, "invalid program counter"),
    WARPLAB_ERROR(cudaErrorLaunchFailure, "unspecified launch failure"),
    WARPLAB_ERROR(cudaErrorCooperativeLaunchTooLarge, "too many blocks in cooperative launch"),
    WARPLAB_ERROR(cudaErrorNotPermitted, "operation not permitted"),
    WARPLAB_ERROR(cudaErrorNotSupported, "operation not supported"),
    WARPLAB_ERROR(cudaErrorStreamCaptureUnsupported,
                  "operation not permitted when stream is capturing"),
    WARPLAB_ERROR(cudaErrorStreamCaptureInvalidated,
                  "operation failed due to a previous error during capture"),
    WARPLAB_ERROR(cudaErrorStreamCaptureUnmatched,
                  "capture was not ended in the same stream as it began"),
    WARPLAB_ERROR(cudaErrorStreamCaptureUnjoined, "capturing stream has unjoined work"),
    WARPLAB_ERROR(cudaErrorStreamCaptureImplicit,
                  "operation would make the legacy stream depend on a capturing blocking stream"),
    WARPLAB_ERROR(cudaErrorCapturedEvent,
                  "operation not permitted on an event last recorded in a capturing stream"),
    WARPLAB_ERROR(cudaErrorGraphExecUpdateFailure,
                  "the graph update was not performed because it included changes which violated "
                  "constraints specific to instantiated graph update"),
    WARPLAB_ERROR(cudaErrorUnknown, "unknown error"),
};
#undef WARPLAB_ERROR

ErrorWords words_for(cudaError_t status) {
  for (const ErrorWords& words : kErrorWords) {
    if (words.status == status) return words;
  }
  return {status, "unrecognized error code", "unrecognized error code"};
}

}  // namespace

const char* error_name(cudaError_t status) { return words_for(status).name; }
const char* error_text(cudaError_t status) { return words_for(status).text; }

}  // namespace warplab::host
