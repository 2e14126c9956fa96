// Whether a program threw away the status that a CUDA call returned. The runtime cannot see what
// becomes of a return value, so this looks at the calling line.
#pragma once

#include <istream>

namespace warplab::emulator {

// True when line `line` of `source` holds a cudaSomething(...) call that is a statement of its own
// or is assigned to a variable that nothing reads; or when there is no source.
bool discards_result(std::istream& source, int line);

}  // namespace warplab::emulator
