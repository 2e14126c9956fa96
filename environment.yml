# The whole toolchain, without root. ./warplab creates it where the system's is incomplete.
name: warplab
channels: [conda-forge, nodefaults]
dependencies:
  - cuda-nvcc >=12.6,<13.1  # ./warplab takes 12 for a card or a driver that needs it
  - cuda-cudart-dev
  - cuda-cccl
  - gxx 13.*
  - meson >=1.0.1
  - ninja
  - pkg-config
  - gtest
  - gmock
  - cli11
  - tomlplusplus
  - nlohmann_json
  - fmt
  - libarchive
  - libutf8proc
  - yaml-cpp
  - bubblewrap
