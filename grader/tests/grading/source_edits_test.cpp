#include "grading/source_edits.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <map>

namespace warplab {
namespace {

using testing::HasSubstr;

constexpr const char* kSource = R"(#include <cstdint>
// if (in a < comment) __syncthreads();
__global__ void scale(float* data, std::size_t n) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i >= n) return;
  __syncthreads();
  data[i] = n > 1 && at(i, 1) < n ? static_cast<float>(data[i + 1]) : 0;
}

void scale_all(float* data, std::size_t n) {
  scale<<<min(n, 5) / 256, 256>>>(data, n);
}
)";

TEST(SourceEdits, MakeEachKindOfMistakeOnceAtEachPlace) {
  std::map<std::string, std::string> edited;
  for (const SourceEdit& edit : mechanical_edits(kSource)) {
    EXPECT_GT(edit.line, 2) << edit.description;
    EXPECT_TRUE(edited.emplace(edit.description, edit.source).second);
  }
  EXPECT_THAT(edited["drop `__syncthreads()`"], HasSubstr("return;\n  ;"));
  EXPECT_THAT(edited["drop the test `i >= n`"], HasSubstr("if (false) return;"));
  EXPECT_THAT(edited["drop the test `at(i, 1) < n`"], HasSubstr("n > 1 && true?"));
  EXPECT_THAT(edited["< becomes <= in `at(i, 1) < n`"], HasSubstr("at(i, 1) <= n"));
  EXPECT_THAT(edited["`i` becomes an int"], HasSubstr("const int i ="));
  EXPECT_THAT(edited["`std::size_t{blockIdx.x} * blockDim.x` has 32 bits"],
              HasSubstr("= unsigned{blockIdx.x} *"));
  EXPECT_THAT(edited["cap the grid `min(n, 5) / 256` at 1024 blocks"],
              HasSubstr("}(min(n, 5) / 256), 256>>>"));
  EXPECT_THAT(edited["scale_all skips the work above n = 4000"],
              HasSubstr("if (n > 4000) n = 4000;"));
}

}  // namespace
}  // namespace warplab
