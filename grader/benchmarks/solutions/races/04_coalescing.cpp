#include "race.hpp"
#include "trials.hpp"

CHECK_CASE(transpose, beside_its_peer) {
  const std::vector<std::array<std::size_t, 3>> shapes{
      {64, 64},       {512, 512},     {1000, 1037},    {4097, 4099},  {4096, 4096, 1},
      {3, 4'000'037}, {4'000'037, 3}, {24, 1 << 20},   {1 << 20, 24}, {100, 500'009},
      {8192, 8192},   {10'007, 9973}, {16'384, 16'384}};
  for (const auto& [rows, cols, shift] : shapes)
    race_peers(device, cols, shift == 0 ? with_rows(rows) : shifted(with_rows(rows), {1, 1}));
}
