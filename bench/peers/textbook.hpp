// CG, BiCGSTAB and GMRES as the textbooks have them: a library call for each operation, and the scalars on the host.
//
// A Space holds vector_count(task) vectors, space[0] onward, and offers multiply, dot (which conjugates its first
// argument), axpy, scale, copy, zero and multiply_elements on them. On the first k vectors from `basis` on, it offers
// project_out (h = V' w, then w -= V h) and add_combination (x += V y).
#pragma once

#include <array>
#include <cmath>
#include <complex>

#include "task.hpp"

namespace gabbro::bench::textbook {

// The caller fills b, and for Jacobi the inverse diagonal; the methods leave both alone.
inline constexpr Index b_slot = 0;
inline constexpr Index x_slot = 1;
inline constexpr Index inverse_diagonal_slot = 6;

template <class Space, class T>
double norm(Space& space, const T* x) {
  return std::sqrt(std::real(space.dot(x, x)));
}

template <class T>
T conjugate(T value) {
  if constexpr (is_complex<T>) {
    return std::conj(value);
  } else {
    return value;
  }
}

template <class Space, class T = typename Space::Scalar>
Index cg(Space& space, bool jacobi, Index cap) {
  T* const x = space[x_slot];
  T* const r = space[2];
  T* const p = space[3];
  T* const q = space[4];
  T* const z = jacobi ? space[5] : r;
  space.copy(space[b_slot], r);
  const double goal = tolerance * norm(space, r);
  if (jacobi) space.multiply_elements(space[inverse_diagonal_slot], r, z);
  space.copy(z, p);
  double rho = std::real(space.dot(r, z));
  for (Index iteration = 1; iteration <= cap; ++iteration) {
    space.multiply(p, q);
    const double alpha = rho / std::real(space.dot(p, q));
    space.axpy(alpha, p, x);
    space.axpy(-alpha, q, r);
    const double squares = std::real(space.dot(r, r));
    if (std::sqrt(squares) <= goal || !std::isfinite(squares)) return iteration;
    if (jacobi) space.multiply_elements(space[inverse_diagonal_slot], r, z);
    const double next_rho = jacobi ? std::real(space.dot(r, z)) : squares;
    space.scale(next_rho / rho, p);
    space.axpy(1, z, p);
    rho = next_rho;
  }
  return cap;
}

template <class Space, class T = typename Space::Scalar>
Index bicgstab(Space& space, Index cap) {
  T* const x = space[x_slot];
  T* const r = space[2];
  T* const p = space[3];
  T* const v = space[4];
  T* const t = space[5];
  const T* const shadow = space[b_slot];
  space.copy(shadow, r);
  space.copy(r, p);
  const double goal = tolerance * norm(space, r);
  const auto finished = [&] {
    const double residual = norm(space, r);
    return residual <= goal || !std::isfinite(residual);
  };
  T rho = space.dot(shadow, r);
  for (Index iteration = 1; iteration <= cap; ++iteration) {
    space.multiply(p, v);
    const T alpha = rho / space.dot(shadow, v);
    space.axpy(alpha, p, x);
    space.axpy(-alpha, v, r);
    if (finished()) return iteration;
    space.multiply(r, t);
    const T omega = space.dot(t, r) / space.dot(t, t);
    space.axpy(omega, r, x);
    space.axpy(-omega, t, r);
    if (finished()) return iteration;
    const T next_rho = space.dot(shadow, r);
    space.axpy(-omega, v, p);
    space.scale(next_rho / rho * (alpha / omega), p);
    space.axpy(1, r, p);
    rho = next_rho;
  }
  return cap;
}

// GMRES's least-squares problem, kept triangular by Givens rotations.
template <class T>
class Hessenberg {
 public:
  using Column = std::array<T, restart + 1>;

  explicit Hessenberg(double residual) { rhs_[0] = residual; }

  [[nodiscard]] Index size() const { return size_; }
  [[nodiscard]] double residual() const { return std::abs(rhs_[size_]); }

  void append(Column h, double below) {
    const Index j = size_++;
    for (Index i = 0; i < j; ++i) rotate(i, h[i], h[i + 1]);
    const double length = std::hypot(std::abs(h[j]), below);
    cosines_[j] = h[j] / length;
    sines_[j] = below / length;
    h[j] = length;
    rotate(j, rhs_[j], rhs_[j + 1]);
    columns_[j] = h;
  }

  [[nodiscard]] Column solution() const {
    Column y = rhs_;
    for (Index j = size_ - 1; j >= 0; --j) {
      y[j] /= columns_[j][j];
      for (Index i = 0; i < j; ++i) y[i] -= columns_[j][i] * y[j];
    }
    return y;
  }

 private:
  void rotate(Index i, T& upper, T& lower) const {
    const T rotated = (conjugate(cosines_[i]) * upper) + (sines_[i] * lower);
    lower = (cosines_[i] * lower) - (sines_[i] * upper);
    upper = rotated;
  }

  Index size_ = 0;
  std::array<Column, restart> columns_{};
  Column rhs_{};
  Column cosines_{};
  std::array<double, restart> sines_{};
};

// Restarted, with classical Gram-Schmidt done twice.
template <class Space, class T = typename Space::Scalar>
Index gmres(Space& space, Index cap) {
  constexpr Index first_basis_slot = 2;
  T* const x = space[x_slot];
  T* const basis = space[first_basis_slot];
  const double goal = tolerance * norm(space, space[b_slot]);
  Index iterations = 0;
  while (iterations < cap) {
    space.multiply(x, basis);
    space.scale(-1, basis);
    space.axpy(1, space[b_slot], basis);
    double length = norm(space, basis);
    if (length <= goal || !std::isfinite(length)) break;
    Hessenberg<T> hessenberg(length);
    for (Index j = 0; j < restart && iterations < cap && hessenberg.residual() > goal; ++j, ++iterations) {
      T* const v = space[first_basis_slot + j];
      T* const w = space[first_basis_slot + j + 1];
      space.scale(1 / length, v);
      space.multiply(v, w);
      typename Hessenberg<T>::Column h{};
      typename Hessenberg<T>::Column correction{};
      space.project_out(basis, j + 1, w, h.data());
      space.project_out(basis, j + 1, w, correction.data());
      for (Index i = 0; i <= j; ++i) h[i] += correction[i];
      length = norm(space, w);
      hessenberg.append(h, length);
    }
    space.add_combination(basis, hessenberg.size(), hessenberg.solution().data(), x);
  }
  return iterations;
}

// Solves from x = 0, and returns the iterations that it took. Whether x is a solution is for the caller to check.
template <class Space>
Index solve(Space& space, Task task, Index cap) {
  space.zero(space[x_slot]);
  if (task.method == Method::gmres) return gmres(space, cap);
  if (task.method == Method::bicgstab) return bicgstab(space, cap);
  return cg(space, task.jacobi, cap);
}

}  // namespace gabbro::bench::textbook
