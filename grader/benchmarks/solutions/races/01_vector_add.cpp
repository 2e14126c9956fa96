#include "checks/vector_sum.hpp"
#include "race.hpp"
#include "vector_add.cuh"

CHECK_CASE(grid_stride, beside_its_peer) {
  race_vectors(device, vector_sums([](const Addends& v) {
                 return STUDENT(vector_add)(v.a, v.b, v.sum, v.n);
               }));
}
