// Moves the 16-bit types, and converts to and from them. Views are checked, and carry their type as a value.
#pragma once

#include <gabbro/half.h>

#include "core/scalar.hpp"
#include "runtime/queue.hpp"

namespace gabbro::impl::half {

inline bool is_16_bit(gabbro_type type) { return type == GABBRO_HALF || type == GABBRO_BFLOAT16; }

// How kernels tell the two apart.
inline i32 bfloat_flag(gabbro_type type) { return type == GABBRO_BFLOAT16 ? 1 : 0; }

// Of the types that convert.
inline Index bytes_of_real(gabbro_type type) {
  if (is_16_bit(type)) return 2;
  return type == GABBRO_FLOAT ? 4 : 8;
}

// The views have one shape, are apart, and lie in the same memory. Equal types are copied bit for bit.
void convert(Queue& queue, gabbro_matrix_view from, gabbro_matrix_view to,
             gabbro_rounding rounding = GABBRO_ROUND_NEAREST);

// As fill_elements of core/copy.hpp.
void fill(Queue& queue, const gabbro_address& value, const gabbro_vector_view& x);

// A matrix of this type at `data`, with no gaps, and by rows if `model` is.
gabbro_matrix_view packed_like(const gabbro_matrix_view& model, gabbro_type type, gabbro_address data);

// Floats that stand in for a 16-bit array on the device. For any other type it is the array itself.
class Widened {
 public:
  // An array that is only to be written need not be `read`.
  Widened(Queue& queue, const gabbro_matrix_view& original, bool read = true);

  [[nodiscard]] const gabbro_matrix_view& matrix() const { return floats_; }
  [[nodiscard]] gabbro_vector_view vector() const {
    return {floats_.type, floats_.data, floats_.rows, floats_.row_stride};
  }

  // Rounds the floats into the array.
  void write_back(Queue& queue) const;

 private:
  gabbro_matrix_view original_;
  Allocation room_;
  gabbro_matrix_view floats_;
};

}  // namespace gabbro::impl::half
