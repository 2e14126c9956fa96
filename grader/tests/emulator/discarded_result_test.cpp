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

TEST(DiscardedResult, NotAValueInsideAnExpression) {
  EXPECT_FALSE(discards("printf(\"%d\", (int)cudaFree(p));"));
  EXPECT_FALSE(discards("int status = (int)cudaFree(p); return status;"));
  EXPECT_FALSE(discards("return p ? cudaSuccess : cudaFree(q);"));
  EXPECT_FALSE(discards("CHECK(::cudaFree(p));"));
  EXPECT_FALSE(discards("cudaError_t status{cudaFree(p)};"));
  EXPECT_FALSE(discards("CHECK(cudaFree(p)); puts(\"; cudaFree(p);\"); /* ; cudaFree(p); */"));
}

TEST(DiscardedResult, LooksInsideTheFilesOwnMacros) {
  EXPECT_TRUE(discards("#define FREE(p) cudaFree(p)\nFREE(a);", 2));
  EXPECT_TRUE(
      discards("#define DO(...) \\\r\n do { __VA_ARGS__; } while (0)\r\nDO(cudaFree(p));", 3));
  EXPECT_TRUE(discards("#define DO(x) (x)\n#define FREE DO(cudaFree(p))\nif (p) FREE;", 3));
  EXPECT_FALSE(discards("#define DO(x) { auto e = x; if (e) puts(#x); }\nDO(cudaFree(p));", 2));
  EXPECT_FALSE(discards("#define DO(x) f(x)\nDO(\n  cudaFree(p));", 3));
  EXPECT_FALSE(
      discards("#if A\n#define DO(x) x\n#else\n#define DO(x) f(x)\n#endif\nDO(cudaFree(p));", 6));
}

TEST(DiscardedResult, AVariableIsReadOnlyInItsScope) {
  EXPECT_TRUE(discards("void f() { auto e = cudaFree(p); }\nint g(int e) { return e; }"));
  EXPECT_FALSE(discards("int g() { return e; }\nvoid f() { e = cudaFree(p); }", 2));
  EXPECT_FALSE(discards("void f() { auto e = cudaFree(p);\nMACRO_FROM_A_HEADER; }"));
}

TEST(DiscardedResult, AssumedWithoutTheSource) { EXPECT_TRUE(discards("", 12)); }

}  // namespace
}  // namespace warplab::emulator
