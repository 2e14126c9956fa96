#pragma once

#include <algorithm>
#include <array>
#include <string_view>

namespace warplab {

// Whether a source file is the toolkit's, the system's or one that nvcc generated. A finding skips
// such lines and names the user's line that called them.
inline bool is_library_path(std::string_view path) {
  // A folder named "include" is not enough: users have those too.
  constexpr std::array kMarks = {"-linux/include/",       "/bin/../include/", "/bin/..//include/",
                                 "/cuda/include/",        "/include/c++/",    "/include/cccl/",
                                 "/include/thrust/",      "/include/cub/",    "/include/cuda/",
                                 "/include/crt/",         "/usr/include/",    "/lib/gcc/",
                                 "/nvidia-cuda-toolkit/", ".cudafe1.",        "tmpxft_"};
  return std::any_of(kMarks.begin(), kMarks.end(),
                     [&](const char* mark) { return path.find(mark) != std::string_view::npos; });
}

inline bool is_library_kernel(std::string_view name) {
  return name.starts_with("cub::") || name.starts_with("thrust::");
}

}  // namespace warplab
