// For testing the Hermitian eigensolver, with the element type as a value.
#pragma once

#include <algorithm>
#include <cmath>
#include <gabbro/eigh.hpp>
#include <optional>

#include "support/matrices.hpp"

namespace gabbro::test {

struct Eigenpairs : EigenReport {
  std::vector<double> values;  // All that there was room for, after a failure.
  Dense vectors;
};

struct Pencil {
  PencilForm form;
  Dense b;
};

inline EighOptions by_position(Index first, Index count) {
  return {.range = EigenRange::by_position, .first = first, .count = count};
}

inline EighOptions by_value(double low, double high) {
  return {.range = EigenRange::by_value, .low = low, .high = high};
}

inline Dense times_power_of_two(Dense a, int exponent) {
  for (Wide& x : a.values) x = {std::ldexp(x.real(), exponent), std::ldexp(x.imag(), exponent)};
  return a;
}

inline Dense times_values(Dense vectors, const std::vector<double>& values, int exponent = 0) {
  for (Index j = 0; j < vectors.cols; ++j) {
    const double value = std::ldexp(values[j], exponent);
    for (Index i = 0; i < vectors.rows; ++i) vectors(i, j) *= value;
  }
  return vectors;
}

class OnEigenpairs : public OnMatrices {
 protected:
  [[nodiscard]] const Kind& real_kind() const { return kind_of(kind.eps > 1e-10 ? GABBRO_FLOAT : GABBRO_DOUBLE); }

  Dense random_hermitian(Index order) { return mirrored(random_matrix(order, order), Triangle::lower); }

  // Each call takes other storages, and the other triangle. What is not to be read is NaN, and inputs must not change.
  Eigenpairs solve(const Dense& a, EighOptions options = {}, bool with_vectors = true,
                   const std::optional<Pencil>& pencil = {}) {
    options.triangle = ++turn % 2 == 0 ? Triangle::lower : Triangle::upper;
    const Index room = options.range == EigenRange::by_position ? options.count : a.rows;
    const Dense given_a = stored_part(a, options.triangle);
    const Dense given_b = stored_part(pencil ? pencil->b : Dense(), options.triangle);
    const StoredMatrix stored_a = place(given_a, nth_storage(turn / 2));
    const StoredMatrix stored_b = place(given_b, nth_storage(turn / 3));
    const StoredMatrix values(queue, real_kind(), Dense(room, 1, 7), nth_storage(turn));
    const StoredMatrix vectors = place(Dense(a.rows, with_vectors ? room : 0, 7), nth_storage(turn + turn / 6));
    Eigenpairs found{detail::call_eigh(queue, pencil ? pencil->form : PencilForm::a_b, stored_a.c_view(),
                                       pencil ? &stored_b.c_view() : nullptr, values.c_vector(),
                                       with_vectors ? &vectors.c_view() : nullptr, options),
                     {},
                     {}};
    EXPECT_TRUE(identical(stored_a.download(), given_a) && identical(stored_b.download(), given_b));
    EXPECT_FALSE(found.on_host);
    for (const Wide value : values.download().values) found.values.push_back(value.real());
    if (found.converged()) found.values.resize(found.count);
    found.vectors = vectors.download().block(0, 0, a.rows, with_vectors ? found.count : 0);
    return found;
  }

  // Residual and orthogonality, for A at any scale.
  void expect_pairs_of(const Dense& a, const Eigenpairs& found) const {
    ASSERT_TRUE(found.converged()) << name(found.outcome);
    EXPECT_TRUE(std::ranges::is_sorted(found.values));
    double largest = 0;
    for (const Wide x : a.values) largest = std::max({largest, std::abs(x.real()), std::abs(x.imag())});
    const int exponent = largest > 0 ? -std::ilogb(largest) : 0;
    const Dense scaled = times_power_of_two(a, exponent);
    const Dense& v = found.vectors;
    EXPECT_LT(test_ratio(kind, scaled * v - times_values(v, found.values, exponent), norm1(scaled), a.rows),
              most_ratio);
    EXPECT_LT(test_ratio(kind, apply(Op::adjoint, v) * v - identity(v.cols), 1, a.rows), most_ratio);
  }

  static void expect_values(const std::vector<double>& found, const std::vector<double>& known, double tolerance) {
    ASSERT_EQ(found.size(), known.size());
    for (std::size_t k = 0; k < known.size(); ++k) ASSERT_NEAR(found[k], known[k], tolerance) << "value " << k;
  }

  Index turn = 0;

 private:
  [[nodiscard]] Dense stored_part(const Dense& a, Triangle triangle) const {
    Dense part = only_triangle({a}, triangle, Diagonal::stored, std::nan(""))[0];
    for (Index k = 0; k < a.rows && kind.complex; ++k) part(k, k).imag(std::nan(""));
    return part;
  }
};

}  // namespace gabbro::test
