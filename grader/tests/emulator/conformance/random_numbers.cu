// cuRAND's device API, which is all in headers.
#include <curand_kernel.h>

#include "common.cuh"

template <class State>
__global__ void seed(State* states) {
  curand_init(1234, global_index(), 5, &states[global_index()]);
}

template <class State>
__global__ void throw_darts(State* states, int* hits, float* noise) {
  State state = states[global_index()];
  int inside = 0;
  for (int dart = 0; dart < 50; ++dart) {
    const float x = curand_uniform(&state), y = curand_uniform(&state);
    inside += x * x + y * y <= 1;
  }
  hits[global_index()] = inside + 100 * (curand(&state) % 1000);
  noise[global_index()] = curand_normal(&state) + curand_normal_double(&state);
  states[global_index()] = state;
}

template <class State>
void estimate_pi(const char* generator) {
  Array<State> states(128);
  Array<int> hits(128);
  Array<float> noise(128);
  seed<<<2, 64>>>(states.data());
  throw_darts<<<2, 64>>>(states.data(), hits, noise);
  show(generator, hits);
  show_roughly(generator, noise);
}

int main() {
  estimate_pi<curandState>("XORWOW");
  estimate_pi<curandStatePhilox4_32_10_t>("Philox");
}
