// Waits that are no waits, each beside the right one.
// cases: wrong_stream right_stream earlier_event later_event blocking_copy blocking_stream
// cases: one_event event_for_each refill refill_other_half refill_pageable wrong_free right_free
// cases: early_time awaited_time polled_event polled_stream host_atomics device_atomics
// cases: branches joined_branches interleaved late_stream
#include <atomic>
#include <string>

constexpr int kSlice = 32;
constexpr size_t kSliceBytes = kSlice * sizeof(int);

__global__ void fill(int* data, int step = 1) { data[threadIdx.x * step] = blockIdx.x + 1; }

__global__ void sum(const int* data, int* total) {
  atomicAdd(total, data[threadIdx.x]);  // finds one_event branches late_stream: race
}

__global__ void count(int* total, bool system_wide) {
  system_wide ? atomicAdd_system(total, 1) : atomicAdd(total, 1);
}

std::string which;
cudaStream_t streams[3];
cudaEvent_t event, start;
int *device, *total, *pinned, *managed;
volatile int seen;

void read_after_a_wait() {
  cudaEventRecord(event, streams[0]);
  fill<<<1, kSlice, 0, streams[0]>>>(managed);
  if (which == "wrong_stream") cudaStreamSynchronize(streams[1]);
  if (which == "right_stream") cudaStreamSynchronize(streams[0]);
  if (which == "later_event" || which == "polled_event") cudaEventRecord(event, streams[0]);
  if (which == "earlier_event" || which == "later_event") cudaEventSynchronize(event);
  if (which.starts_with("blocking")) cudaMemcpy(pinned, total, 4, cudaMemcpyDeviceToHost);
  while (which == "polled_event" && cudaEventQuery(event) == cudaErrorNotReady) continue;
  while (which == "polled_stream" && cudaStreamQuery(streams[0]) == cudaErrorNotReady) continue;
  seen = managed[5];  // finds wrong_stream earlier_event blocking_copy: race
}

void join_slices() {
  for (int i = 0; i < 2; ++i) {
    fill<<<1, kSlice, 0, streams[i]>>>(device + i * kSlice);
    cudaEventRecord(event, streams[i]);
    if (which == "event_for_each" || i == 1) cudaStreamWaitEvent(streams[2], event);
  }
  sum<<<1, 2 * kSlice, 0, streams[2]>>>(device, total);
}

void refill_the_source() {
  int pageable[2 * kSlice] = {};
  int* source = which == "refill_pageable" ? pageable : pinned;
  cudaMemcpyAsync(device, source, kSliceBytes, cudaMemcpyHostToDevice, streams[0]);
  source[which == "refill_other_half" ? kSlice : kSlice - 1] = 7;  // finds refill: race
}

void free_in_a_stream() {
  int* scratch;
  cudaMallocAsync(&scratch, kSliceBytes, streams[0]);
  fill<<<1, kSlice, 0, streams[0]>>>(scratch);
  cudaFreeAsync(scratch, streams[which == "wrong_free"]);  // finds wrong_free: race
}

void time_a_kernel() {
  float milliseconds = 0;
  cudaEventRecord(start);
  fill<<<1, kSlice>>>(device);
  cudaEventRecord(event);
  if (which == "awaited_time") cudaEventSynchronize(event);
  cudaEventElapsedTime(&milliseconds, start, event);  // finds early_time: api-error
}

void count_on_both_sides() {
  count<<<1, kSlice>>>(managed, which == "host_atomics");
  std::atomic_ref<int>(*managed).fetch_add(1);  // finds device_atomics: race
}

void launch_a_forked_graph() {
  const auto order = [](int earlier, int later) {
    cudaEventRecord(event, streams[earlier]);
    cudaStreamWaitEvent(streams[later], event);
  };
  cudaGraph_t graph;
  cudaGraphExec_t ready;
  cudaStreamBeginCapture(streams[0], cudaStreamCaptureModeGlobal);
  order(0, 1);
  fill<<<1, kSlice, 0, streams[1]>>>(device);
  if (which == "joined_branches") order(1, 0);
  sum<<<1, kSlice, 0, streams[0]>>>(device, total);
  order(1, 0);
  cudaStreamEndCapture(streams[0], &graph);
  cudaGraphInstantiate(&ready, graph, 0);
  cudaGraphLaunch(ready, streams[2]);
}

int main(int, char** argv) {
  which = argv[1];
  cudaEventCreate(&event);
  cudaEventCreate(&start);
  cudaMalloc(&device, 2 * kSliceBytes);
  cudaMalloc(&total, sizeof(int));
  cudaMallocHost(&pinned, 2 * kSliceBytes);
  cudaMallocManaged(&managed, kSliceBytes);
  for (int* buffer : {device, pinned}) cudaMemset(buffer, 0, 2 * kSliceBytes);
  for (int* buffer : {total, managed}) cudaMemset(buffer, 0, sizeof(int));
  cudaDeviceSynchronize();
  if (which == "late_stream") fill<<<1, kSlice>>>(device);
  const bool blocking = which != "blocking_copy" && which != "late_stream";
  for (cudaStream_t& stream : streams) {
    cudaStreamCreateWithFlags(&stream, blocking ? cudaStreamDefault : cudaStreamNonBlocking);
  }

  if (which == "late_stream") {
    sum<<<1, kSlice, 0, streams[0]>>>(device, total);
  } else if (which == "one_event" || which == "event_for_each") {
    join_slices();
  } else if (which.starts_with("refill")) {
    refill_the_source();
  } else if (which.ends_with("free")) {
    free_in_a_stream();
  } else if (which.ends_with("time")) {
    time_a_kernel();
  } else if (which.ends_with("atomics")) {
    count_on_both_sides();
  } else if (which.ends_with("branches")) {
    launch_a_forked_graph();
  } else if (which == "interleaved") {
    for (int i = 0; i < 2; ++i) fill<<<1, kSlice, 0, streams[i]>>>(device + i, 2);
  } else {
    read_after_a_wait();
  }
  cudaDeviceReset();
}
