// One face for the in-place LU, Cholesky, LDL^T and band routines, and the host's reading of their factors.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "support/constants.hpp"
#include "support/matrices.hpp"

namespace gabbro::test {

enum class Family : unsigned char { lu, cholesky, hermitian, symmetric, band };

struct Factorizer {
  Family family;
  Triangle triangle = Triangle::lower;
  Index lower = 0;
  Index upper = 0;

  [[nodiscard]] bool is_ldlt() const { return family == Family::hermitian || family == Family::symmetric; }
  [[nodiscard]] bool has_triangle() const { return family == Family::cholesky || is_ldlt(); }
  [[nodiscard]] Op mirror() const { return family == Family::symmetric ? Op::transpose : Op::adjoint; }

  friend std::ostream& operator<<(std::ostream& out, const Factorizer& f) {
    constexpr std::array names{"LU", "Cholesky", "Hermitian", "symmetric", "band"};
    out << names.at(static_cast<std::size_t>(f.family));
    if (f.has_triangle()) out << (f.triangle == Triangle::lower ? ", lower" : ", upper");
    if (f.family == Family::band) out << " of " << f.lower << " and " << f.upper;
    return out;
  }
};

inline Factorizer band_of(Index lower, Index upper) { return {Family::band, Triangle::lower, lower, upper}; }

inline Index size_for_device(Index if_emulated, Index otherwise, Index on_gpu) {
  if (emulated()) return if_emulated;
  return on_real_gpu() ? on_gpu : otherwise;
}

// What must be neither read nor written.
inline constexpr double untouched = -77;

// A matrix on the device, as a factorizer takes it, with the room for all that comes with its factors.
class Factored {
 public:
  Factored(const Queue& on, const Kind& kind, const Factorizer& factorizer, const Dense& given,
           MatrixStorage storage = MatrixStorage::by_columns)
      : queue(on),
        how(factorizer),
        rows(given.rows),
        steps(std::min(given.rows, given.cols)),
        a(on, kind, stored_form(given), storage),
        e(on, kind, Dense(steps, 1, untouched), MatrixStorage::padded),
        pivots(on, kind_of(GABBRO_INT32), Dense(steps, 1, unset), MatrixStorage::padded),
        status(on, kind_of(GABBRO_INT32), Dense(1, 1, unset), MatrixStorage::padded),
        view(a.c_view()) {}

  void factor() const { factor(status.c_scalar()); }
  void factor(const gabbro_scalar_view& info) const;
  void solve(Op op, const gabbro_matrix_view& b) const;
  void invert(const gabbro_matrix_view& inverse) const;  // Not for a band.
  void log_determinant(const gabbro_scalar_view& sign, const gabbro_scalar_view& logarithm) const;

  [[nodiscard]] Index info() const { return static_cast<Index>(status.download()(0, 0).real()); }
  [[nodiscard]] std::vector<Index> pivot_list() const;
  [[nodiscard]] Matrices contents() const { return {a.download(), e.download(), pivots.download(), status.download()}; }

  // The factors where a dense matrix has them. It fails the test if what is no part of them has changed.
  [[nodiscard]] Dense factors() const;

  // Multiplies by the product of these factors, as the headers define it.
  [[nodiscard]] ProductWith product(const Dense& factors) const;

  [[nodiscard]] gabbro_triangle triangle() const { return static_cast<gabbro_triangle>(how.triangle); }
  [[nodiscard]] gabbro_band_matrix_view band() const { return {view, rows, how.lower, how.upper}; }

  Queue queue;
  Factorizer how;
  Index rows;
  Index steps;
  StoredMatrix a;
  StoredMatrix e;
  StoredMatrix pivots;
  StoredMatrix status;
  gabbro_matrix_view view;  // What the routines are given.

 private:
  [[nodiscard]] Dense stored_form(const Dense& given) const;
};

// The fixture, for each scalar type.
class OnFactorizers : public OnMatrices {
 protected:
  // One of each family, with each triangle, and a band that is narrow and one that is wide on every device.
  [[nodiscard]] std::vector<Factorizer> factorizers() const;

  // In O(n^2) steps, a matrix that suits the factorizer and, but for Cholesky, needs pivoting.
  Dense random_for(const Factorizer& how, Index rows, Index cols);

  [[nodiscard]] Factored factored(const Factorizer& how, const Dense& given,
                                  MatrixStorage storage = MatrixStorage::by_columns) const;

  // The ratios are LAPACK's.
  void expect_factors_of(const Dense& given, const Factored& f);
  void expect_solves(const Dense& given, const Factored& f, Op op, Index sides,
                     MatrixStorage storage = MatrixStorage::by_columns);
  void expect_inverts(const Dense& given, const Factored& f, MatrixStorage storage = MatrixStorage::by_columns);

  // With results on the host.
  [[nodiscard]] std::pair<Wide, double> sign_and_logarithm(const Factored& f) const;
};

}  // namespace gabbro::test
