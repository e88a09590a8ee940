// The three ways in which a routine takes a matrix.
#pragma once

#include <array>
#include <gabbro/gabbro.hpp>

namespace gabbro::test {

inline constexpr std::array all_ops{Op::none, Op::transpose, Op::adjoint};

}  // namespace gabbro::test
