// The kernels that see only a triangle's pattern.
#pragma once

#include "runtime/launch.hpp"

namespace gabbro::impl {

GABBRO_DECLARE_FAMILY(triangle_analysis);

struct TriangleAnalysis {
  GABBRO_PORTABLE_KERNELS(triangle_analysis, float, i32);
#include "sparse/triangular/analysis.cl"
};

}  // namespace gabbro::impl
