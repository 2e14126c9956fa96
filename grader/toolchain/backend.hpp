// Where kernels run: a card, or the emulator.
#pragma once

#include <string>
#include <vector>

namespace warplab {

struct Card {
  std::string name;
  std::string uuid;      // for CUDA_VISIBLE_DEVICES
  int architecture = 0;  // 90 for sm_90
};

struct CardSurvey {
  std::vector<Card> cards;  // the usable ones
  int driver_version = 0;   // 13000 for CUDA 13.0; 0 without a driver
  std::string problem;      // why there is no usable card
};

CardSurvey survey_cards();

struct Backend {
  std::vector<Card> cards;  // none for the emulator
  std::string reason;       // why "auto" fell to the emulator
  int architecture = 80;    // of the PTX, unless a card is older; the newest that the emulator runs

  bool is_gpu() const { return !cards.empty(); }
  std::string name() const { return is_gpu() ? "gpu" : "emulator"; }
  std::string description() const;
  int ptx_architecture() const;

  // Always leaves PTX in the object, which the emulator can run; for cards, their machine code too.
  std::vector<std::string> architecture_flags() const;
};

// `wanted` is "auto", "gpu" or "emulator". Throws when a GPU is wanted and none is usable.
Backend choose_backend(const std::string& wanted);

}  // namespace warplab
