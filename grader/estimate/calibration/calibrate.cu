// Measures the first card, and prints its model. estimate/card.hpp says what each value means.
#include "calls.cuh"
#include "instructions.cuh"
#include "memory.cuh"

Machine describe_card() {
  Machine machine;
  const cudaDeviceProp& card = machine.card;
  check(cudaGetDeviceProperties(&machine.card, 0));
  machine.multiprocessors = card.multiProcessorCount;
  int memory_kilohertz = 0;
  check(cudaDeviceGetAttribute(&memory_kilohertz, cudaDevAttrMemoryClockRate, 0));
  std::printf(
      "# Written by `warplab calibrate`.\nname = \"%s\"\narchitecture = %d%d\nmultiprocessors = "
      "%d\n"
      "resident_threads = %d\nresident_blocks = %d\nshared_bytes = %zu\nl2_bytes = %d\n"
      "memory_bus_bits = %d\n",
      card.name, card.major, card.minor, card.multiProcessorCount, card.maxThreadsPerMultiProcessor,
      card.maxBlocksPerMultiProcessor, card.sharedMemPerMultiprocessor, card.l2CacheSize,
      card.memoryBusWidth);
  report("memory_hertz", 1e3 * memory_kilohertz);
  spin<<<machine.multiprocessors, 1024>>>(1'000'000'000);  // until the clock has sped up
  machine.hertz =
      report("hertz", 1 / seconds_of_a_trip(2'000'000, [](int cycles) { spin<<<1, 1>>>(cycles); }));
  return machine;
}

int main() {
  const Machine machine = describe_card();
  measure_instructions(machine);
  MemoryMeasurements memory(machine);
  memory.measure_latencies();
  memory.measure_caches();
  memory.measure_memory();
  memory.measure_atomics();
  measure_launches(machine);
  measure_copies();
  measure_allocations();
}
