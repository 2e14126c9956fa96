// The host buffers that the grader gives to a task. To CUDA they are plain host memory.
#pragma once

#include <map>
#include <optional>

#include "emulator/runtime/program_link.hpp"

namespace warplab::emulator {

class GivenBuffers {
 public:
  GivenBuffers(SharedFile& file, ProgramLink& program) : file_(file), program_(program) {}

  Address allocate(std::size_t bytes);
  void release_all();
  // Does nothing for a range that is in no buffer.
  void name(Window range, const std::string& name, const ElementType& element);

  // "element 9 of the 9-float host buffer `x`", when the range strays from a named buffer there.
  std::optional<std::string> describe_overrun(Window range) const;

 private:
  struct Buffer {
    ZeroedBytes storage;
    Window whole;
    Window named;
    std::string name;
    ElementType element;
  };

  SharedFile& file_;
  ProgramLink& program_;
  std::map<Address, Buffer, std::greater<>> buffers_;
  Address next_ = kGivenWindow.base;
};

}  // namespace warplab::emulator
