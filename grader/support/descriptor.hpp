// An owned file descriptor.
#pragma once

#include <string>
#include <string_view>
#include <utility>

namespace warplab {

// Throws std::system_error for errno: "`what`: No space left on device".
[[noreturn]] void throw_system_error(const std::string& what);

class Descriptor {
 public:
  Descriptor() = default;
  // Takes the result of open() or the like, and throws `failure` if that is an error.
  Descriptor(int descriptor, const std::string& failure);
  Descriptor(Descriptor&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(descriptor_, other.descriptor_);
    return *this;
  }
  ~Descriptor();

  int get() const { return descriptor_; }
  void close() { const Descriptor closing(std::move(*this)); }

  // Appends what one read gives. False at the end.
  bool read_some(std::string& text, const std::string& failure = "cannot read") const;
  void write_all(std::string_view bytes, const std::string& failure = "cannot write") const;

 private:
  int descriptor_ = -1;
};

struct Pipe {
  Pipe();

  Descriptor reader;
  Descriptor writer;
};

}  // namespace warplab
