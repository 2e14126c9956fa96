// For each right version that misses a tier: words that name the step that a better version takes.
#pragma once

#include <utility>

namespace warplab {

inline constexpr const char* kOneCopy = "copy (that )?once";
inline constexpr const char* kNoPinning = "pinning";
inline constexpr const char* kNeighbours = "neighbouring addresses";
inline constexpr const char* kLargerBlocks = "more threads|threads or more";
inline constexpr const char* kMoreElements = "more elements";
inline constexpr const char* kOneLaunch = "fewer launches";
inline constexpr const char* kMoreBlocks = "more blocks";
inline constexpr const char* kUnrolling = "[Uu]nroll";
inline constexpr const char* kConstantMemory = "constant memory";
inline constexpr const char* kPadding = "pad the shared array";

inline constexpr std::pair<const char*, const char*> kNextSteps[] = {
    {"arena/baseline", kOneCopy},
    {"arena/copy_per_factor", kOneCopy},
    {"arena/copy_per_object", kOneCopy},
    {"arena/pinned_staging", kNoPinning},
    {"coalesced_add/baseline", kNeighbours},
    {"coalesced_add/blocks_of_one_warp", kLargerBlocks},
    {"coalesced_add/float4_chunks", kNeighbours},
    {"coalesced_add/runs_of_4", kNeighbours},
    {"coalesced_add/runs_of_8", kNeighbours},
    {"fast_sum/baseline", kMoreElements},
    {"fast_sum/conflicting_tree", kMoreElements},
    {"fast_sum/divergent_tree", kMoreElements},
    {"fast_sum/double_groups", kMoreElements},
    {"fast_sum/float4_two_launches", kOneLaunch},
    {"fast_sum/kahan", kMoreElements},
    {"fast_sum/memset_counter", kMoreElements},
    {"fast_sum/one_block_when_small", kMoreBlocks},
    {"fast_sum/serial_finish", kMoreBlocks},
    {"fast_sum/small_grid", kMoreBlocks},
    {"fast_sum/thread_ranges", kNeighbours},
    {"fast_sum/two_each", kMoreElements},
    {"fast_sum/two_launches", kMoreElements},
    {"grid_stride/baseline", kMoreBlocks},
    {"grid_stride/block_per_multiprocessor", kMoreBlocks},
    {"grid_stride/blocks_of_one_warp", kLargerBlocks},
    {"grid_stride/grid_of_1024", kMoreElements},
    {"grid_stride/grid_of_64", kMoreBlocks},
    {"grid_stride/occupancy_api", kMoreElements},
    {"grid_stride/one_float_each", kMoreElements},
    {"polynomial/baseline", kUnrolling},
    {"polynomial/constant_loop", kUnrolling},
    {"polynomial/in_double", kUnrolling},
    {"polynomial/powf_terms", kUnrolling},
    {"polynomial/running_power", kUnrolling},
    {"polynomial/shared_coefficients", kConstantMemory},
    {"polynomial/unrolled_one_point", kMoreElements},
    {"transpose/baseline", kNeighbours},
    {"transpose/direct_16x16", kNeighbours},
    {"transpose/direct_column_reads", kNeighbours},
    {"transpose/flat_by_input", kNeighbours},
    {"transpose/flat_by_output", kNeighbours},
    {"transpose/padded_one_each", kMoreElements},
    {"transpose/tile_of_16", kMoreElements},
    {"transpose/unpadded_one_each", kPadding},
    {"transpose/unpadded_tile", kPadding},
};

}  // namespace warplab
