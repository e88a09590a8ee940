// From the eigenvectors of a Schur form to those of the given matrix, on the device.
#pragma once

#include <span>

#include "dense/schur/balance.hpp"
#include "dense/schur/square.hpp"

namespace gabbro::impl::dense::schur {

// Where each vector starts among the packed columns, and then the order. A real matrix's pair has one vector.
std::vector<i32> starts_of_vectors(std::span<const Wide> values, gabbro_type type);

// The unit eigenvectors of P^T A P from one side, packed as schur.cl says.
class PackedVectors {
 public:
  // From the balanced matrix's Schur vectors Z, and the eigenvectors X of its Schur form.
  PackedVectors(Queue& queue, Side side, const Balance& balance, const std::vector<i32>& starts, const AnyView& z,
                const AnyView& x);

  // The longest of the residuals, for a multiple B of P^T A P with these eigenvalues. NaN if one is.
  [[nodiscard]] double worst_residual(const AnyView& b, std::span<const Wide> values) const;

  // Writes A's vector k to the column targets[k] of a complex matrix. A pair takes the next column too.
  void unpack(const std::vector<i32>& targets, const AnyView& result) const;

 private:
  Queue& queue_;
  Side side_;
  const Balance& balance_;
  const std::vector<i32>& starts_;
  Index count_;
  Array<i32> stored_starts_;
  AnyMatrix v_;
};

}  // namespace gabbro::impl::dense::schur
