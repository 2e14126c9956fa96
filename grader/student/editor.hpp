// What an editor needs to understand the labs.
#pragma once

#include "student/workspace.hpp"

namespace warplab {

// Keeps compile_commands.json in the workspace's root up to date. clangd cannot follow nvcc's
// flags, so the commands are clang's. One that is a link, or that another tool wrote, is left
// alone.
void write_compile_commands(const Workspace& workspace);

}  // namespace warplab
