#include "emulator/runtime/discarded_result.hpp"

#include <gtest/gtest.h>

#include <sstream>

namespace warplab::emulator {
namespace {

bool discards(const char* text, int line = 1) {
  std::istringstream source(text);
  return discards_result(source, line);
}

TEST(DiscardedResult, ACallThatIsAStatement) {
  EXPECT_TRUE(discards("  cudaFree(p);"));
  EXPECT_TRUE(discards("\xef\xbb\xbf// 释放\r\nint* p;\r\n\tcudaFree (p);\r\n", 3));
  EXPECT_TRUE(discards("if (p) cudaFree(p);"));
  EXPECT_TRUE(discards("} else cudaMemcpy(a, b,\n n, cudaMemcpyDefault);"));
  EXPECT_TRUE(discards("f();  // and then,\n#endif\n\ncudaMalloc<int>(&p, 4);", 4));
  EXPECT_TRUE(discards("(void)cudaFree(p);"));
}

TEST(DiscardedResult, NotACallWhoseStatusGoesSomewhere) {
  EXPECT_FALSE(discards("cudaError_t status = cudaFree(p);"));
  EXPECT_FALSE(discards("status =\r\n  cudaFree(p);", 2));
  EXPECT_FALSE(discards("if (cudaFree(p) != cudaSuccess) return;  // cudaFree(q);"));
  EXPECT_FALSE(discards("return cudaFree(p);"));
  EXPECT_FALSE(discards("CHECK(cudaFree(p));"));
  EXPECT_FALSE(discards("cudaCheck(cudaFree(p));"));
  EXPECT_FALSE(discards("thrust::device_vector<int> v(n);"));
}

TEST(DiscardedResult, AssumedWithoutTheSource) { EXPECT_TRUE(discards("", 12)); }

}  // namespace
}  // namespace warplab::emulator
