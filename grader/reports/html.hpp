// What every page is made of.
#pragma once

#include <string>
#include <string_view>

namespace warplab {

// Safe between tags and inside a quoted attribute.
std::string escape_html(std::string_view text);

// A page that loads nothing and runs nothing, for light, dark and print. `title` is text, and
// becomes the heading too. The style sheet knows the classes good, bad, warn, dim and number.
std::string html_page(std::string_view title, std::string_view body_html);

// A picture of that size in its own units, which shrinks to fit. `description` is text.
std::string svg_picture(double width, double height, std::string_view description,
                        std::string_view shapes);
std::string svg_box(std::string_view classes, double x, double y, double width, double height);
std::string svg_line(std::string_view classes, double x1, double y1, double x2, double y2);
std::string svg_text(std::string_view classes, double x, double y, std::string_view text);

}  // namespace warplab
