// Results as one self-contained HTML page.
#pragma once

#include <string>
#include <string_view>

#include "grading/result.hpp"
#include "support/files.hpp"

namespace warplab {

// Shows only the sources inside the report. `preface_html` goes under the title as it is.
std::string report_page(const Report& report, std::string_view title,
                        std::string_view preface_html = {});

// Shows `program` and the files beside it that the trace names, read from the disk.
std::string trace_page(const Trace& trace, const fs::path& program);

}  // namespace warplab
