// What the automatic choice knows of a problem before it tries anything.
#pragma once

#include "core/operator.hpp"

namespace gabbro::impl::solve {

// What no update changes.
struct Shape {
  gabbro_type type = 0;
  Index rows = 0;
  Index cols = 0;
  Index nnz = 0;  // Of a sparse matrix.
  bool sparse = false;
  bool has_diagonal = false;
  bool has_adjoint = false;

  [[nodiscard]] bool square() const { return rows == cols; }
};

struct Survey {
  // These decide which methods apply.
  struct Kind {
    bool hermitian = false;
    bool usable_diagonal = false;
    bool positive_diagonal = false;
    bool may_be_definite = false;  // It is Hermitian, and no two diagonal entries are known to differ in sign.

    bool operator==(const Kind&) const = default;
  } kind;

  // The rest is of a sparse matrix only. Shares and means are over the rows.
  bool singular = false;   // A row is zero, or every row sums to zero.
  double quotient = 0;     // The constant vector's Rayleigh quotient, for D^-1 A.
  double leaking = 0;      // The share whose sum has the diagonal's sign.
  double undominated = 0;  // The share whose other entries clearly outweigh the diagonal.
  double weak = 0;         // The share of entries that are small beside their row's strongest link.
  double spread = 1;       // The diagonal's arithmetic mean over its harmonic mean.
  double span = 0;         // The mean distance from a row's first column to its last.
  double asymmetry = 0;    // How far a row's strongest link is from its mirror image: from 0 to 1.
  double fill = 1;         // What eliminating a row adds between its later neighbours, beside the diagonal: 0 to 1.
};

template <class T>
Shape shape_of(const Operator<T>& a);

// Where the rows are dealt to ranks, that is of this rank's share, and this of all.
template <class T>
Shape whole_shape_of(const Operator<T>& a);

// Of a square operator that is prepared. It costs about as much as eight iterations of CG, and waits.
template <class T>
Survey survey_of(Queue& queue, const Operator<T>& a);

}  // namespace gabbro::impl::solve
