#include <utility>

#include "emulator/runtime/error_names.hpp"
#include "emulator/runtime/runtime.hpp"

using namespace warplab::emulator;

namespace {

// The worker's own checks must not hide that the student's code ignored an error.
cudaError_t seen_by_program(cudaError_t status) {
  if (status == cudaSuccess) return status;
  ApiCall call(__func__);
  if (call.site() != 0) call.runtime.reporter.note_seen(status);
  return status;
}

}  // namespace

cudaError_t cudaPeekAtLastError() { return seen_by_program(Runtime::last_error); }

cudaError_t cudaGetLastError() {
  return seen_by_program(std::exchange(Runtime::last_error, cudaSuccess));
}

const char* cudaGetErrorName(cudaError_t error) { return error_name(error); }

const char* cudaGetErrorString(cudaError_t error) { return error_text(error); }
