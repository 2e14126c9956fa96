// For each right version that misses a tier: the topic of the step that a better version takes.
#pragma once

#include <utility>

namespace warplab {

inline constexpr std::pair<const char*, const char*> kNextSteps[] = {
    {"arena/baseline", "copies"},
    {"arena/copy_per_factor", "copies"},
    {"arena/copy_per_object", "copies"},
    {"arena/pinned_staging", "allocations"},
    {"coalesced_add/baseline", "coalescing"},
    {"coalesced_add/blocks_of_one_warp", "block-size"},
    {"coalesced_add/float4_chunks", "coalescing"},
    {"coalesced_add/runs_of_4", "coalescing"},
    {"coalesced_add/runs_of_8", "coalescing"},
    {"fast_sum/baseline", "loads-in-flight"},
    {"fast_sum/conflicting_tree", "barriers"},
    {"fast_sum/divergent_tree", "instructions"},
    {"fast_sum/double_groups", "loads-in-flight"},
    {"fast_sum/float4_two_launches", "launches"},
    {"fast_sum/kahan", "loads-in-flight"},
    {"fast_sum/memset_counter", "loads-in-flight"},
    {"fast_sum/one_block_when_small", "launch-size"},
    {"fast_sum/serial_finish", "launch-size"},
    {"fast_sum/small_grid", "launch-size"},
    {"fast_sum/thread_ranges", "coalescing"},
    {"fast_sum/two_each", "loads-in-flight"},
    {"fast_sum/two_launches", "loads-in-flight"},
    {"grid_stride/baseline", "launch-size"},
    {"grid_stride/block_per_multiprocessor", "launch-size"},
    {"grid_stride/blocks_of_one_warp", "block-size"},
    {"grid_stride/grid_of_1024", "loads-in-flight"},
    {"grid_stride/grid_of_64", "launch-size"},
    {"grid_stride/occupancy_api", "loads-in-flight"},
    {"grid_stride/one_float_each", "loads-in-flight"},
    {"polynomial/baseline", "cache"},
    {"polynomial/constant_loop", "constant"},
    {"polynomial/four_points_loop", "instructions"},
    {"polynomial/in_double", "constant"},
    {"polynomial/powf_terms", "instructions"},
    {"polynomial/running_power", "instructions"},
    {"polynomial/shared_coefficients", "cache"},
    {"polynomial/unrolled_one_point", "instructions"},
    {"transpose/baseline", "coalescing"},
    {"transpose/direct_16x16", "coalescing"},
    {"transpose/direct_column_reads", "coalescing"},
    {"transpose/flat_by_input", "coalescing"},
    {"transpose/flat_by_output", "coalescing"},
    {"transpose/padded_one_each", "loads-in-flight"},
    {"transpose/tile_of_16", "loads-in-flight"},
    {"transpose/unpadded_one_each", "bank-conflicts"},
    {"transpose/unpadded_tile", "bank-conflicts"},
};

}  // namespace warplab
