// A worker with no device. Each run takes as long as its first step asks, and so it says, unless
// the step has a third argument: that many microseconds.
#include <chrono>

#include "harness/random.hpp"
#include "support/descriptor.hpp"
#include "worker/bytes.hpp"

int main() {
  using namespace warplab;
  const Descriptor channel(kChannelDescriptor, "no channel");
  channel.write_all(bytes_of(Reply()));
  Random random;
  for (std::string message; channel.read_some(message);) {
    const auto request = value_from<Request>(message);
    if (message.size() < sizeof request + request.payload_bytes) continue;
    Activity activity;
    if (request.operation == Operation::kRun) {
      const auto step = value_from<Step>(message.substr(sizeof request + sizeof(RunSettings)));
      const double noise = 0.01 * step.arguments[1] * random.values(1)[0];
      activity.seconds = 1e-6 * step.arguments[0] * (1 + noise);
      const auto end =
          std::chrono::steady_clock::now() + std::chrono::duration<double>(activity.seconds);
      while (std::chrono::steady_clock::now() < end) continue;
      if (step.arguments[2] != 0) activity.seconds = 1e-6 * step.arguments[2];
    }
    channel.write_all(bytes_of(Reply{.payload_bytes = sizeof activity}));
    channel.write_all(bytes_of(activity));
    message.clear();
  }
}
