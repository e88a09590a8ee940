// The host's part of the nonsymmetric eigenproblem, for a matrix on any device.
#pragma once

#include <memory>
#include <variant>

#include "dense/objects/any_matrix.hpp"
#include "dense/schur/square.hpp"

namespace gabbro::impl::dense::schur {

// The Schur form T = Z^H H Z of a Hessenberg matrix. It is kept in double precision.
class HostSchur {
 public:
  // H is triangular but for the rows from `first` up to `end`. Q becomes Q Z. If it is empty, there are only values.
  HostSchur(Queue& queue, const AnyView& h, Index first, Index end, const AnyView& q);

  [[nodiscard]] bool converged() const { return !values_.empty(); }
  [[nodiscard]] Index iterations() const { return iterations_; }

  // In T's order. Of a real matrix's pair, the one with the positive imaginary part is first.
  [[nodiscard]] const std::vector<Wide>& values() const { return values_; }

  // Writes T's eigenvectors, as substitution.hpp describes them, to a matrix like H.
  void write_vectors(Side side, const AnyView& x);

 private:
  bool by_lapack(const AnyView& h, Index first, Index end, const AnyView& q);
  void by_own_iteration(const AnyView& h, const AnyView& q);

  Queue& queue_;
  std::unique_ptr<Queue> own_host_;
  Queue& host_;
  std::variant<OwnedSquare<double>, OwnedSquare<Wide>> t_;
  std::vector<Wide> values_;
  Index iterations_ = 0;
};

}  // namespace gabbro::impl::dense::schur
