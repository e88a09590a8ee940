// What a kernel knows of all bands of a batch. Where problems have values of their own, these are the bounds.
#ifndef GABBRO_BATCHED_BAND_SHAPE_H
#define GABBRO_BATCHED_BAND_SHAPE_H

#ifdef __cplusplus
#include "runtime/kernel/number.hpp"
namespace gabbro::impl {
#endif

// NOLINTNEXTLINE(modernize-use-using): OpenCL C reads this too
typedef struct BandShape {
  i16 rectangular;
  i32 rows;  // 0 for square matrices.
  i32 lower;
  i32 upper;
} BandShape;

#ifdef __cplusplus
}  // namespace gabbro::impl
#endif

#endif
