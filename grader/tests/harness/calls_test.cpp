// Arguments reach a function as they were given, whatever its signature.
#include <gtest/gtest.h>

#include "harness/steps.hpp"

namespace warplab {

struct Mixed {
  float weight;
  int count;
  double scale;
};

}  // namespace warplab

[[gnu::visibility("default")]] float weigh_all(int a, float b, const float* c, char d, double e,
                                               warplab::Mixed f, long g, short h, unsigned i,
                                               double j, float k, float l, float m, float n,
                                               float o, double p) {
  double sum = 0;
  for (const double value :
       std::initializer_list<double>{1.0 * a, b, *c, 1.0 * d, e, f.weight, 1.0 * f.count, f.scale,
                                     1.0 * g, 1.0 * h, 1.0 * i, j, k, l, m, n, o, p})
    sum = 2 * sum + value;
  return static_cast<float>(sum);
}

namespace warplab {
namespace {

TEST(Calls, TakeSixteenArgumentsOfAnyKindAndReturnAFloat) {
  const float pointed_at = 3;
  const Buffer<const float> buffer{reinterpret_cast<Address>(&pointed_at)};
  const Mixed mixed{6, -7, 8};
  const Step step = STUDENT(weigh_all)(-1, 2.0F, buffer, 4, 5.0, mixed, 9, -10, 11, 12.0, 13, 14,
                                       15, 16, 17, 18.0);
  ASSERT_EQ(host::load_module(""), "");  // this program
  const Activity activity{
      host::call_module({0, step.returns_real, step.name, {step.reals, step.arguments}})};
  EXPECT_EQ(result_of<float>(activity),
            weigh_all(-1, 2, &pointed_at, 4, 5, mixed, 9, -10, 11, 12, 13, 14, 15, 16, 17, 18));
}

}  // namespace
}  // namespace warplab
