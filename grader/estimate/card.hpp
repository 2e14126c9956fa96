// The card that estimates describe: an H200. Times are in seconds.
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
constexpr double kMemoryBytesPerSecond = 4.33e12;
constexpr double kCopyBytesPerSecond = 4.31e12;
constexpr double kEvictedSector = 64e-12;  // partly written, sent to memory and fetched again
constexpr double kCachedSector = 4.9e-12;  // read from L2
constexpr double kStoredSector = 6.65e-12;
constexpr double kStoredLine = 8.3e-12;
constexpr double kBlockDispatch = 0.605e-9;
constexpr double kCyclesOfIndexedConstant = 2;  // on each multiprocessor

// What one warp waits for.
constexpr double kMemoryLatency = 393e-9;
constexpr double kInstructionLatency = 6.2 * kCycle;
constexpr double kBarrierLatency = 29 * kCycle;
constexpr double kFenceLatency = 1.4e-6;   // with the hand-over between blocks that it is for
constexpr double kBlockTurnover = 406e-9;  // from a block's end until the next is under way
constexpr double kWarpTurnover = 12.4e-9;  // more for each warp: a block waits for its slowest

// Stores cost more when blocks live long, since those drift apart and memory loses its order.
constexpr double kMostDriftPenalty = 0.3;
constexpr double kWavesWithFullDrift = 3.2;

// The power with which times combine: the higher, the better they overlap.
constexpr double kOverlapOfResources = 3.7;
constexpr double kOverlapOfWaiting = 8;

// Calls to the runtime.
constexpr double kTimer = 0.69e-6;
constexpr double kLaunch = 1.88e-6;
constexpr double kWait = 6.3e-6;  // the card idles until the host has woken and queued more
constexpr double kAllocation = 1e-6;
constexpr double kPinAndUnpin = 2.2e-3;
constexpr double kTransfer = 7e-6;
constexpr double kTransferBytesPerSecond = 2.4e9;

// --- Assumed: no measurement pins them down ---

constexpr double kHitLatency = 30 * kCycle;
constexpr double kContendedAtomic = 0.6e-9;
constexpr double kSlotsOfSlowInstruction = 8;
constexpr double kSlotsOfDouble = 2;
constexpr double kSlotsOfConstantReplay = 4;

}  // namespace warplab::card
