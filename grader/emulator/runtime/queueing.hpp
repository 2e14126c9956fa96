// How work gets into the record of order, or else into the graph that is being captured.
#pragma once

#include "emulator/runtime/runtime.hpp"

namespace warplab::emulator {

// Throws ApiFailure unless the stream exists and may be used now.
Stream& usable_stream(ApiCall& call, cudaStream_t handle);

// Does the work now, unless the stream is being captured.
void submit(ApiCall& call, cudaStream_t handle, const Work& work, bool is_kernel = false);

// Notes an operation that has just been done, and reports its races with earlier ones.
void record(Runtime& runtime, Queue queue, Operation operation, const estimate::Piece& piece = {});

// For a call that makes the host wait, or that a capture forbids for another reason. Throws, and
// spoils the capture, if one is open that forbids it.
void require_no_capture(ApiCall& call, const Captured& of_what_it_uses = {});

// Whether a call that asks about `point` is told that it is reached. Work is not, until the host
// has waited for it. So that a loop ends, asking twice from one place counts as waiting.
bool poll(ApiCall& call, const Progress& point);

}  // namespace warplab::emulator
