// What the instructor's commands share.
#pragma once

#include "cli/command.hpp"

namespace warplab {

Option labs_option(std::vector<std::string>* labs);

// Nothing for an empty list. A long one is cut short if `rest_in` names a file with all of it.
void print_list(const std::string& heading, const std::vector<std::string>& lines,
                const std::string& rest_in = {});

}  // namespace warplab
