// The values that the tests of many routines go through.
#pragma once

#include <array>
#include <gabbro/modes.hpp>
#include <gabbro/types.hpp>
#include <limits>

namespace gabbro::test {

inline constexpr std::array all_ops{Op::none, Op::transpose, Op::adjoint};
inline constexpr std::array both_triangles{Triangle::lower, Triangle::upper};
inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

}  // namespace gabbro::test
