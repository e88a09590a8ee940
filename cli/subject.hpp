// The matrix of gabbro eig or gabbro svd, and what one pass over its entries shows.
#pragma once

#include <gabbro/io.hpp>
#include <gabbro/sparse_arithmetic.hpp>

#include "arguments.hpp"

namespace gabbro::cli {

using Complex = std::complex<double>;

template <class T>
T conjugate(T value) {
  if constexpr (is_complex<T>) value = std::conj(value);
  return value;
}

// A real T takes the real part.
template <class T>
T as(Complex value) {
  if constexpr (is_complex<T>) {
    return value;
  } else {
    return value.real();
  }
}

// The largest |A(i, j) - conj A(j, i)|, and where it is.
struct Asymmetry {
  double gap = 0;
  double share = 0;  // Of the largest entry.
  Index row = 0;
  Index col = 0;
};

class Subject {
 public:
  Subject(const SpectrumCommand& command, Queue cpu);

  [[nodiscard]] const Input& input() const { return input_; }
  [[nodiscard]] bool complex() const { return input_.field() == Field::complex; }
  [[nodiscard]] bool hermitian() const { return hermitian_part_ || asymmetry_.gap == 0; }
  [[nodiscard]] const Asymmetry& asymmetry() const { return asymmetry_; }

  // The 2-norm of the longest row, which is at most A's.
  [[nodiscard]] double least_norm() const { return least_norm_; }

  template <class T>
  [[nodiscard]] Matrix<T> dense(const Queue& queue) const {
    if (!hermitian_part_) return input_.to_matrix<T>(queue);
    Matrix<T> on_host = input_.to_matrix<T>(cpu_);
    T* const a = on_host.view().data().raw();
    const Index n = on_host.rows();
    for (Index j = 0; j < n; ++j) {
      for (Index i = j; i < n; ++i) {
        a[i + j * n] = a[i + j * n] * Real<T>{0.5} + conjugate(a[j + i * n]) * Real<T>{0.5};
        a[j + i * n] = conjugate(a[i + j * n]);
      }
    }
    return {queue, MatrixView<const T>(Pointer<const T>(a), n, n)};
  }

  template <class T>
  [[nodiscard]] SparseMatrix<T> sparse(const Queue& queue) const {
    SparseMatrix<T> a = input_.to_sparse<T>(queue);
    if (!hermitian_part_) return a;
    const SparseMatrix<T> half = scale(0.5, a);
    return add(half, adjoint(half));
  }

 private:
  template <class Entries>
  void survey(const Entries& entries, bool with_symmetry);

  Input input_;
  Queue cpu_;
  bool hermitian_part_;
  double least_norm_ = 0;
  Asymmetry asymmetry_;
};

}  // namespace gabbro::cli
