#include "support/interrupt.hpp"

#include <atomic>

namespace warplab {
namespace {

std::atomic<pid_t> relay_child;
std::atomic<void (*)()> relay_also;
std::atomic<bool> has_relayed;

void relay_interrupt(int, siginfo_t* info, void*) {
  has_relayed = true;
  if (relay_also != nullptr) relay_also.load()();
  // The terminal sends it to the child too.
  if (info->si_code != SI_KERNEL) ::kill(relay_child, SIGINT);
}

}  // namespace

InterruptRelay::InterruptRelay(pid_t child, void (*also)()) {
  relay_child = child;
  relay_also = also;
  has_relayed = false;
  struct sigaction action{};
  action.sa_sigaction = relay_interrupt;
  action.sa_flags = SA_SIGINFO | SA_RESTART;
  ::sigaction(SIGINT, &action, &before_);
}

InterruptRelay::~InterruptRelay() { ::sigaction(SIGINT, &before_, nullptr); }

bool InterruptRelay::was_interrupted() const { return has_relayed; }

}  // namespace warplab
