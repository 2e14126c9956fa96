# What builds the grader, without root. ./warplab creates it where the system's tools fall short.
name: warplab
channels: [conda-forge, nodefaults]
dependencies:
  - gxx >=16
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
  - xbyak
  - bubblewrap
