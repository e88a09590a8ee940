// Which part of a matrix a routine uses, and where it stands in a product. modes.h describes each.
#pragma once

#include <gabbro/modes.h>

namespace gabbro {

enum class Triangle : gabbro_triangle { lower = GABBRO_LOWER, upper = GABBRO_UPPER };
enum class Diagonal : gabbro_diagonal { stored = GABBRO_DIAGONAL_STORED, unit = GABBRO_DIAGONAL_UNIT };
enum class Side : gabbro_side { left = GABBRO_LEFT, right = GABBRO_RIGHT };
enum class Pivoting : gabbro_pivoting { partial = GABBRO_PIVOTING_PARTIAL, none = GABBRO_PIVOTING_NONE };

}  // namespace gabbro
