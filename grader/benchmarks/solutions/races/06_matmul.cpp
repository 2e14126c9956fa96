#include "race.hpp"
#include "trials.hpp"

CHECK_CASE(matmul, beside_its_peer) {
  for (const auto& [m, n, k] : std::vector<std::array<std::size_t, 3>>{{256, 256, 256},
                                                                       {2048, 2048, 2048},
                                                                       {2001, 2047, 1999},
                                                                       {16'384, 128, 1024},
                                                                       {4096, 4096, 1024}})
    race_peers(device, 1, with_sides(m, n, k));
}
