// The objects of gabbro/factorization.h. Their operands are checked, and lie on the device.
#pragma once

#include <gabbro/factorization.h>

#include <array>
#include <memory>
#include <string>

#include "blas/level3.hpp"
#include "dense/condition/estimate.hpp"
#include "dense/objects/any_matrix.hpp"

namespace gabbro::impl::dense {

// As the C++ function that makes the kind is called; null for a number that is none.
const char* kind_name(gabbro_factor_kind kind);

class Factorization {
 public:
  // Overwrites A, or a band's storage, which is zero outside the band. Both it and the queue outlive the object.
  static std::unique_ptr<Factorization> of(Queue& queue, gabbro_factor_kind kind, const AnyView& a,
                                           const gabbro_factor_options& options,
                                           Arithmetic arithmetic = Arithmetic::full);

  Factorization(Queue& queue, gabbro_factor_kind kind, const AnyView& a, const gabbro_factor_options& options);
  Factorization(const Factorization&) = delete;
  Factorization& operator=(const Factorization&) = delete;
  virtual ~Factorization() = default;

  [[nodiscard]] const gabbro_factorization_info& info() const { return info_; }
  [[nodiscard]] bool ok() const { return info_.outcome == GABBRO_CONVERGED; }

  // If A is square, X may be B itself.
  void solve(Op op, const AnyView& b, const AnyView& x) const;
  void invert(const AnyView& inverse) const;

  // `hardest`, if given, gets a right-hand side that the inverse magnifies about as much as any.
  [[nodiscard]] double rcond(int most_rounds = usual_rounds, const AnyView* hardest = nullptr) const;

  void copy_triangle(Triangle triangle, const AnyView& to) const;

  // A kind refuses those that it does not have.
  virtual void log_determinant(const gabbro_address& sign, const gabbro_address& logarithm) const;
  [[nodiscard]] virtual std::array<Index, 3> inertia() const;
  virtual void form_q(const AnyView& q) const;
  virtual void apply_q(Side side, Op op, const AnyView& c) const;

 protected:
  [[nodiscard]] Triangle stored() const { return static_cast<Triangle>(options_.triangle); }
  void give_pivots(Index count);
  void give_scalars(Index count);
  [[noreturn]] void refuse(const char* what) const;
  void require_factors() const;

  // Fails the factorization if the diagonal is not finite, or if there is a position at fault, from 1.
  void judge(const AnyView& diagonal, Index fault, gabbro_outcome if_faulty = GABBRO_SINGULAR);

  Queue& queue_;
  const AnyView a_;
  const gabbro_factor_options options_;
  gabbro_factorization_info info_{};

 private:
  virtual void factor(Arithmetic arithmetic) = 0;
  virtual void run_solve(Op op, const AnyView& b, const AnyView& x) const = 0;
  virtual void run_invert(const AnyView& inverse) const;

  // The square matrix whose condition is estimated: A itself, unless a kind says otherwise.
  [[nodiscard]] virtual double conditioned_norm() const { return norm_; }
  virtual void solve_conditioned(Op op, const AnyView& x) const { run_solve(op, x, x); }

  [[nodiscard]] double measure(bool largest_only) const;
  void conclude(gabbro_outcome outcome, std::string message);
  void require_regular() const;

  double norm_ = 0;
  Array<i32> pivots_;
  AnyMatrix scalars_;
  std::string message_;
};

// For Factorization::of.
std::unique_ptr<Factorization> make_square(Queue& queue, gabbro_factor_kind kind, const AnyView& a,
                                           const gabbro_factor_options& options);
std::unique_ptr<Factorization> make_orthogonal(Queue& queue, gabbro_factor_kind kind, const AnyView& a,
                                               const gabbro_factor_options& options);

inline bool is_orthogonal(gabbro_factor_kind kind) {
  return kind == GABBRO_FACTOR_QR || kind == GABBRO_FACTOR_LQ || kind == GABBRO_FACTOR_PIVOTED_QR;
}

inline bool reads_one_triangle(gabbro_factor_kind kind) {
  return kind == GABBRO_FACTOR_CHOLESKY || kind == GABBRO_FACTOR_LDLT;
}

}  // namespace gabbro::impl::dense
