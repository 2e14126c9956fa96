#pragma once

#include <sys/types.h>

#include <csignal>

namespace warplab {

// While it lives, Ctrl-C ends `child` and not this process, which can then report on it.
class InterruptRelay {
 public:
  // `also` is called from the signal handler.
  explicit InterruptRelay(pid_t child, void (*also)() = nullptr);
  InterruptRelay(const InterruptRelay&) = delete;
  InterruptRelay& operator=(const InterruptRelay&) = delete;
  ~InterruptRelay();

  bool was_interrupted() const;

 private:
  struct sigaction before_{};
};

}  // namespace warplab
