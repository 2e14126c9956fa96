// The card that estimates describe: an H100 80GB HBM3. Times are in seconds.
#pragma once

namespace warplab::card {

// --- From its specification ---

constexpr double kMultiprocessors = 132;
constexpr double kCycle = 1 / 1.98e9;
constexpr double kCacheBytes = 50e6;  // L2
// Of each multiprocessor:
constexpr double kSchedulers = 4;
constexpr double kResidentWarps = 64;
constexpr double kResidentBlocks = 32;
constexpr double kSharedBytes = 228 * 1024;
constexpr double kSharedBytesReservedForBlock = 1024;

// --- Fitted to measurements ---

// What the whole card can get through.
constexpr double kMemoryBytesPerSecond = 3.2e12;
constexpr double kCopyBytesPerSecond = 3.11e12;
constexpr double kEvictedSector = 28.2e-12;  // fetched again, out of order
constexpr double kStoredSector = 6.7e-12;
constexpr double kStoredLine = 12.6e-12;
constexpr double kBlockDispatch = 0.39e-9;

// What one warp waits for.
constexpr double kMemoryLatency = 394e-9;
constexpr double kInstructionLatency = 3.8 * kCycle;
constexpr double kBarrierLatency = 29 * kCycle;
constexpr double kBlockTurnover = 550e-9;  // from a block's end until the next is under way
constexpr double kFenceLatency = 2e-6;     // with the hand-over between blocks that it is for

// Stores cost more when blocks live long, since those drift apart and memory loses its order.
constexpr double kMostDriftPenalty = 0.3;
constexpr double kWavesWithFullDrift = 2.8;

// The power with which times combine: the higher, the better they overlap.
constexpr double kOverlapOfResources = 7.3;
constexpr double kOverlapOfWaiting = 3.8;

// Calls to the runtime.
constexpr double kTimer = 0.6e-6;
constexpr double kLaunch = 2.1e-6;
constexpr double kAllocation = 2.5e-6;
constexpr double kTransfer = 3.3e-6;
constexpr double kTransferBytesPerSecond = 6e9;

// --- Assumed: no measurement pins them down ---

constexpr double kWait = 5e-6;  // the card idles until the host has woken and queued more
constexpr double kPinAndUnpin = 1e-3;
constexpr double kCachedSector = 5.8e-12;  // read from L2
constexpr double kHitLatency = 30 * kCycle;
constexpr double kContendedAtomic = 0.6e-9;
constexpr double kSlotsOfSlowInstruction = 8;
constexpr double kSlotsOfDouble = 2;
constexpr double kSlotsOfConstantReplay = 4;

}  // namespace warplab::card
