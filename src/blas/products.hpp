// The portable kernels of a product. No size is 0.
#pragma once

#include "blas/result.hpp"

namespace gabbro::impl {

// False if the device has too little shared memory.
template <class T>
[[nodiscard]] bool multiply_tiled(Queue& queue, Input<T> a, Input<T> b, ProductResult<T> result);

// A's diagonal as a thin product takes it.
enum class DiagonalUse : unsigned char { stored, real, ones, zeros };

// The part of A that a thin product reads. The rest counts as zero.
struct Mask {
  Part part = Part::all;
  DiagonalUse diagonal = DiagonalUse::stored;  // Of a triangle.
};

// A is read once for this many columns of B.
inline constexpr Index thin_columns = 4;

// For a B of few columns, and right for any.
template <class T>
void multiply_thin(Queue& queue, const Input<T>& a, const Input<T>& b, const ProductResult<T>& result, Mask mask = {});

}  // namespace gabbro::impl
