// The math library against the host's long double, within the bounds that NVIDIA states; exact
// intrinsics, half and bfloat16 bit for bit.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cmath>
#include <limits>

#include "common.cuh"

constexpr int kPoints = 1024;

template <class T, class Function>
__global__ void evaluate(const T* x, const T* y, T* out, Function function) {
  out[global_index()] = function(x[global_index()], y[global_index()]);
}

template <class T>
void within(const char* name, double ulps, double low, double high, auto on_device, auto on_host) {
  std::vector<T> x = random_values<T>(kPoints, low, high), y = random_values<T>(kPoints, -4, 4);
  x[0] = 0, x[1] = INFINITY, x[2] = NAN, x[3] = 1, x[4] = std::numeric_limits<T>::min() / 4;
  Array<T> xs(x), ys(y), out(kPoints);
  evaluate<<<kPoints / 128, 128>>>(xs.data(), ys.data(), out.data(), on_device);
  const std::vector<T> got = out.download();
  int outside = 0;
  for (int i = 0; i < kPoints; ++i) {
    const T wanted = T(on_host((long double)x[i], (long double)y[i]));
    const T ulp = std::nextafter(std::abs(wanted), T(INFINITY)) - std::abs(wanted);
    const bool same = got[i] == wanted || (std::isnan(got[i]) && std::isnan(wanted));
    outside += !same && !(std::abs(got[i] - wanted) <= ulps * ulp);
  }
  std::printf("%s of %zu bytes: %d beyond %g ulps\n", name, sizeof(T), outside, ulps);
}

#define WITHIN(T, ulps, low, high, expression)                                      \
  within<T>(                                                                        \
      #expression, ulps, low, high, [] __device__(T x, T y) { return expression; }, \
      [](long double x, long double y) {                                            \
        using namespace std;                                                        \
        return expression;                                                          \
      })
#define BOTH(float_ulps, double_ulps, low, high, expression) \
  WITHIN(float, float_ulps, low, high, expression);          \
  WITHIN(double, double_ulps, low, high, expression)

void library() {
  BOTH(2, 2, -100, 100, sin(x));
  BOTH(2, 2, 1e6, 1e15, cos(x));
  BOTH(4, 2, -10, 10, tan(x));
  BOTH(2, 2, -1, 1, asin(x));
  BOTH(2, 2, -1, 1, acos(x));
  BOTH(3, 2, -9, 9, atan2(x, y));
  BOTH(3, 2, -9, 9, sinh(x));
  BOTH(2, 1, -9, 9, tanh(x));
  BOTH(3, 3, -9, 9, asinh(x));
  BOTH(2, 1, -110, 90, exp(x));
  BOTH(2, 1, -140, 130, exp2(x));
  BOTH(1, 1, -2, 2, expm1(x));
  BOTH(1, 1, -1, 1000, log(x));
  BOTH(1, 1, 0, 4, log2(x));
  BOTH(2, 1, 0, 1e9, log10(x));
  BOTH(1, 1, -1, 1, log1p(x));
  BOTH(4, 2, 0, 50, pow(x, y));
  BOTH(0, 0, -1, 1e6, sqrt(x));
  BOTH(1, 1, -99, 99, cbrt(x));
  BOTH(3, 2, -99, 99, hypot(x, y));
  BOTH(2, 2, -4, 4, erf(x));
  BOTH(4, 5, -4, 9, erfc(x));
  BOTH(5, 10, 0.1, 30, tgamma(x));
  BOTH(6, 4, 3, 99, lgamma(x));
  BOTH(0, 0, -999, 999, fmod(x, y));
  BOTH(0, 0, -999, 999, remainder(x, y));
  BOTH(0, 0, -999, 999, x / y);
  BOTH(0, 0, -9, 9, round(x) + 32 * floor(y) + 1024 * rint(x));
  BOTH(0, 0, -9, 9, copysign(ldexp(fmin(x, y), 5), y));
}

template <class Function>
__global__ void evaluate_bits(const unsigned* in, unsigned* out, Function function) {
  const unsigned a = in[global_index()], b = in[global_index() + kPoints];
  out[global_index()] = function(a, b, int(a) * 0x1p-27f, int(b) * 0x1p-29f);
}

void exactly(const char* name, auto function) {
  Array<unsigned> in(random_values<unsigned>(2 * kPoints, 0, 0x1p32)), out(kPoints);
  evaluate_bits<<<kPoints / 128, 128>>>(in, out, function);
  show(name, out);
}

template <class T>
__device__ unsigned bits(T value) {
  unsigned word = 0;
  memcpy(&word, &value, sizeof value);
  return word;
}

#define EXACTLY(expression) \
  exactly(#expression,      \
          [] __device__(unsigned a, unsigned b, float x, float y) { return bits(expression); })

void intrinsics() {
  EXACTLY(__mul24(a, b) + __umulhi(a, b) + __sad(a, b, 3) + __hadd(int(a), int(b)) +
          __urhadd(a, b));
  EXACTLY(__byte_perm(a, b, a >> 7) + __funnelshift_l(a, b, b) + __ffsll(1ULL * a << b % 32));
  EXACTLY(__vadd4(a, b) ^ __vsubss2(a, b) ^ __vabsdiffu4(a, b) ^ __vmaxs4(a, b) ^ __vsadu4(a, b));
  EXACTLY(__vcmpgtu4(a, b) ^ __vavgu2(a, b) ^ __vaddus4(a, b) ^ __dp4a(a, b, 1u));
  EXACTLY(__fadd_ru(x, y) * __fmul_rz(x, y) + __fdiv_rd(x, y) + __saturatef(y));
  EXACTLY(x * y + x * x - y / 3);
  EXACTLY(x * y - float(a % 7) * y);
  EXACTLY(float(1.0 / x + sqrt(fabs(1.0 * y))));
  EXACTLY(__half(x) * __half(y) + __half(0.1f));
  EXACTLY(__hfma2(__floats2half2_rn(x, y), __float2half2_rn(y), __floats2half2_rn(1, x)));
  EXACTLY(__hmax(__habs(__half(x)), __hneg(__half(y))) - hfloor(__half(y)));
  EXACTLY(__half2int_rn(__half(x)) + (__half(x) < __half(y)) + __hisnan(__ushort_as_half(a)));
  EXACTLY(
      __low2float(__hadd2(__floats2half2_rn(x, y), __lowhigh2highlow(__floats2half2_rn(x, y)))));
  EXACTLY(__nv_bfloat16(x) * __nv_bfloat16(y) - __nv_bfloat16(a % 100));
  EXACTLY(__hmul2(__floats2bfloat162_rn(x, y), __float2bfloat162_rn(y)));
  EXACTLY(fabsf(__half2float(hexp(__half(y))) / expf(y) - 1) < 0.004f);
  EXACTLY(fabsf(__half2float(__half(x) / __half(y + 5)) - x / (y + 5)) < 0.04f);
  EXACTLY(fabsf(__sinf(y) - sinf(y)) < 2e-6f && fabsf(__cosf(y) - cospif(y / 3.14159265f)) < 2e-6f);
  EXACTLY(fabsf(__logf(__expf(y)) - y) < 4e-6f && fabsf(__fdividef(x, y) * y - x) < 1e-5f);
  EXACTLY(fabsf(normcdfinvf(normcdff(y / 2)) - y / 2) < 1e-4f && fabs(rsqrt(y * y + 1.0)) <= 1);
}

int main() {
  library();
  intrinsics();
}
