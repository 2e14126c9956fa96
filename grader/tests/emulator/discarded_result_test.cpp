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

TEST(DiscardedResult, AVariableThatNothingReads) {
  EXPECT_TRUE(discards("auto status = cudaFree(p);\n(void)status;"));
  EXPECT_TRUE(discards("cudaError_t status;\nstatus = cudaFree(p);\nstatus = cudaFree(q);", 2));
}

TEST(DiscardedResult, NotACallWhoseStatusGoesSomewhere) {
  EXPECT_FALSE(discards("cudaError_t status = cudaFree(p);\nif (status == 1) f();"));
  EXPECT_FALSE(discards("status =\r\n  cudaFree(p);\r\nreturn status;", 2));
  EXPECT_FALSE(discards("if (cudaFree(p) != cudaSuccess) return;  // cudaFree(q);"));
  EXPECT_FALSE(discards("if ((status = cudaFree(p))) return;"));
  EXPECT_FALSE(discards("#define LOOK if (status) exit(1)\nstatus = cudaFree(p); LOOK;", 2));
  EXPECT_FALSE(discards("return cudaFree(p);"));
  EXPECT_FALSE(discards("CHECK(cudaFree(p));"));
  EXPECT_FALSE(discards("cudaCheck(cudaFree(p));"));
  EXPECT_FALSE(discards("thrust::device_vector<int> v(n);"));
}

TEST(DiscardedResult, AssumedWithoutTheSource) { EXPECT_TRUE(discards("", 12)); }

}  // namespace
}  // namespace warplab::emulator
