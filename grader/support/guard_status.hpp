// The exit status of a sandbox, which the command inside it cannot imitate.
#pragma once

namespace warplab {

inline constexpr int kHighestOwnStatus = 124;  // a command's higher status becomes this
inline constexpr int kStoppedAtLimit = 125;    // of memory, threads or disk
inline constexpr int kCouldNotStart = 127;
inline constexpr int kBySignal = 128;  // plus its number, as shells and bubblewrap report it

}  // namespace warplab
