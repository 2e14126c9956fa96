// The assembler fuses some multiplications and additions that PTX leaves apart, which changes the
// last bit. These are the shapes in which that is in question.
#include "common.cuh"

using Kernel = void(const float*, float*);

// `a` to `d` are this thread's inputs; `first` and `second` its results.
#define KERNEL(name, ...)                                                               \
  __global__ void name(const float* in, float* out) {                                   \
    [[maybe_unused]] const float a = in[threadIdx.x], b = in[threadIdx.x + 256];        \
    [[maybe_unused]] const float c = in[threadIdx.x + 512], d = in[threadIdx.x + 768];  \
    [[maybe_unused]] float &first = out[threadIdx.x], &second = out[threadIdx.x + 256]; \
    __VA_ARGS__;                                                                        \
  }

KERNEL(difference, first = a * b - c; second = c - a * d)
KERNEL(two_products, first = a * b - c * d)
KERNEL(three_products, first = a * a - b * b - c * c + d)
KERNEL(negated, first = -(a * b) + c; second = -(c * d) - a)
KERNEL(used_in_two_differences, first = a * b - c; second = d - a * b)
KERNEL(used_in_sum_and_difference, first = a * b + c; second = c - a * b)
KERNEL(also_stored, first = a * b; second = c - a * b)
KERNEL(also_compared, first = a * b > d ? c - a * b : d)
KERNEL(squares_shared, first = a * a - b * b + c; second = a * a + b * b)
KERNEL(butterfly, first = d + (a * b - c * d); second = d - (a * b - c * d))
KERNEL(constant_factor, first = c - 0.3f * a; second = 1.7f * (b - a) - 0.1f)
KERNEL(divided_by_four, first = a / 4 - b * c; second = (a + b) / 3 - c * d)
KERNEL(under_a_branch, const float product = a * b; if (c > 0) first = product - d)
KERNEL(after_a_branch, const float product = a * b; if (c > 0) second = c / d; first = d - product)
KERNEL(across_a_barrier, const float product = a * b; __syncthreads(); first = d - product)
KERNEL(before_a_loop, const float product = a * b; float x = c;
       for (int i = 0; i < int(d * 5 + 5); ++i) x -= product; first = x)
KERNEL(within_a_loop, float x = c; for (int i = 0; i < int(d * 5 + 5); ++i) x -= in[i] * x;
       first = x)
KERNEL(in_double, const double x = a / 3.0, y = b / 7.0; first = __double2loint(x * y - y * y);
       second = __double2loint(c - x * x))
KERNEL(magnitude, first = c - fabsf(a * b); second = fmaxf(a * d - b, 0))

void run(const char* name, Kernel* kernel) {
  Array<float> in(random_values<float>(1024, -1, 1)), out(512, 0);
  kernel<<<1, 256>>>(in, out);
  show(name, out);
}

#define RUN(kernel) run(#kernel, kernel)

int main() {
  RUN(difference), RUN(two_products), RUN(three_products), RUN(negated);
  RUN(used_in_two_differences), RUN(used_in_sum_and_difference), RUN(also_stored);
  RUN(also_compared), RUN(squares_shared), RUN(butterfly), RUN(constant_factor);
  RUN(divided_by_four), RUN(under_a_branch), RUN(after_a_branch), RUN(across_a_barrier);
  RUN(before_a_loop), RUN(within_a_loop), RUN(in_double), RUN(magnitude);
}
