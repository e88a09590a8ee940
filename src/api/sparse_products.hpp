// The checked product and residual, of a sparse or a distributed matrix on the queue's device.
#pragma once

#include "api/sparse_operands.hpp"
#include "core/copy.hpp"

namespace gabbro::impl {

template <class T, class Matrix>
void multiply_checked(Queue& queue, gabbro_op op, const gabbro_scalar_view& alpha, const Matrix& a,
                      const gabbro_vector_view& x, const gabbro_scalar_view& beta, const gabbro_vector_view& y) {
  const bool plain = op_operand(op) == Op::none;
  const auto input = vector_operand<const T>(queue, x, "x", plain ? a.cols() : a.rows());
  const auto output = vector_operand<T>(queue, y, "y", plain ? a.rows() : a.cols());
  const auto alpha_factor = Factor<T>::at(scalar_operand<const T>(queue, alpha, "alpha"));
  const auto beta_factor = Factor<T>::at(scalar_operand<const T>(queue, beta, "beta"));
  require(!overlap(x, y), "x and y overlap");
  for (const auto& factor : {alpha_factor, beta_factor}) {
    require(!factor.on_device || !overlap(VectorView<const T>(factor.on_device, 1).c_view(), y),
            "alpha or beta lies within y");
  }
  const Packed<T> packed_x(queue, input);
  const PackedOutput<T> packed_y(queue, output);
  a.multiply(queue, op_operand(op),
             {.x = packed_x.data(), .y = packed_y.data(), .alpha = alpha_factor, .beta = beta_factor});
  packed_y.write_back(queue);
}

template <class T, class Matrix>
void residual_checked(Queue& queue, const Matrix& a, const gabbro_vector_view& x, const gabbro_vector_view& b,
                      const gabbro_vector_view& r) {
  const Packed<T> packed_x(queue, vector_operand<const T>(queue, x, "x", a.cols()));
  const Packed<T> packed_b(queue, vector_operand<const T>(queue, b, "b", a.rows()));
  const PackedOutput<T> packed_r(queue, vector_operand<T>(queue, r, "r", a.rows()));
  require(!overlap(x, r) && !overlap(b, r), "r overlaps x or b");
  a.nearest_residual(queue, packed_x.data(), packed_b.data(), packed_r.data());
  packed_r.write_back(queue);
}

}  // namespace gabbro::impl
