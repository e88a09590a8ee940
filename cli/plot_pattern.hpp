// Pictures of where a matrix's entries lie. Their size does not grow with the matrix.
#pragma once

#include <gabbro/io.hpp>
#include <string>

namespace gabbro::cli {

// Lines of ASCII with a frame and a caption. Empty if the matrix has no rows or no columns.
std::string pattern_in_characters(const Input& input);

std::string pattern_picture(const Input& input);  // As SVG.

}  // namespace gabbro::cli
