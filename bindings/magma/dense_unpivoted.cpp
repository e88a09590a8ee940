// LU and L D L^H without pivoting. They are recursive, so that nearly all of the work lands in level 3.
#include <gabbro/batched_blas.h>
#include <gabbro/batched_lu.h>
#include <gabbro/blas3.h>

#include <complex>

#include "magma/dense.hpp"

namespace gabbro::magma {
namespace {

constexpr Index leaf_order = 32;

// Half of it, in whole leaves.
Index split(Index n) { return (n / leaf_order + 1) / 2 * leaf_order; }

gabbro_op mirror(Symmetry symmetry) {
  return symmetry == Symmetry::hermitian ? GABBRO_OP_ADJOINT : GABBRO_OP_TRANSPOSE;
}

gabbro_batch_view batch(const Matrix& first, Index count, Index stride) {
  gabbro_batch_view view{};
  view.type = first.type;
  view.data = first.data;
  view.count = count;
  view.rows = first.rows;
  view.cols = first.cols;
  view.row_stride = first.row_stride;
  view.col_stride = first.col_stride;
  view.stride = stride;
  return view;
}

void solve(const Call& on, gabbro_side side, gabbro_triangle part, gabbro_op how, gabbro_diagonal kind, const Matrix& a,
           const Matrix& b) {
  check(gabbro_trsm(on, side, part, how, kind, constant(a.type, 1), a, b));
}

// C -= A op(B)
void subtract(const Call& on, const Matrix& a, gabbro_op how, const Matrix& b, const Matrix& c) {
  check(gabbro_gemm(on, GABBRO_OP_NONE, how, constant(c.type, -1), a, b, constant(c.type, 1), c));
}

// A zero pivot stays on the diagonal, where the caller finds it.
void factor_square(const Call& on, const Matrix& a, const Vector& ignored_info) {
  if (a.rows <= leaf_order) {
    const gabbro_batch_view one = batch(a, 1, 0);
    const gabbro_batched_options options{sizeof options, {}, GABBRO_PIVOTING_NONE, 0};
    return check(gabbro_batched_getrf(on, &one, nullptr, ignored_info, &options));
  }
  const Index k = split(a.rows);
  const Index rest = a.rows - k;
  const Matrix a11 = block(a, 0, 0, k, k);
  factor_square(on, a11, ignored_info);
  solve(on, GABBRO_LEFT, GABBRO_LOWER, GABBRO_OP_NONE, GABBRO_DIAGONAL_UNIT, a11, block(a, 0, k, k, rest));
  solve(on, GABBRO_RIGHT, GABBRO_UPPER, GABBRO_OP_NONE, GABBRO_DIAGONAL_STORED, a11, block(a, k, 0, rest, k));
  subtract(on, block(a, k, 0, rest, k), GABBRO_OP_NONE, block(a, 0, k, k, rest), block(a, k, k, rest, rest));
  factor_square(on, block(a, k, k, rest, rest), ignored_info);
}

void factor_lu(Call& on, const Matrix& a) {
  const Index k = std::min(a.rows, a.cols);
  const Matrix square = block(a, 0, 0, k, k);
  factor_square(on, square, on.temporary(GABBRO_INT32, 1));
  solve(on, GABBRO_LEFT, GABBRO_LOWER, GABBRO_OP_NONE, GABBRO_DIAGONAL_UNIT, square, block(a, 0, k, k, a.cols - k));
  solve(on, GABBRO_RIGHT, GABBRO_UPPER, GABBRO_OP_NONE, GABBRO_DIAGONAL_STORED, square, block(a, k, 0, a.rows - k, k));
  on.info = first_zero(on, a);
}

void solve_lu(const Call& on, gabbro_op how, const Matrix& lu, const Matrix& b) {
  if (how == GABBRO_OP_NONE) solve(on, GABBRO_LEFT, GABBRO_LOWER, how, GABBRO_DIAGONAL_UNIT, lu, b);
  solve(on, GABBRO_LEFT, GABBRO_UPPER, how, GABBRO_DIAGONAL_STORED, lu, b);
  if (how != GABBRO_OP_NONE) solve(on, GABBRO_LEFT, GABBRO_LOWER, how, GABBRO_DIAGONAL_UNIT, lu, b);
}

// Divides row k of B by A's diagonal element k, as a batch of triangular systems of order 1.
void divide_rows(const Call& on, const Matrix& a, const Matrix& b) {
  if (b.rows == 0 || b.cols == 0) return;
  const gabbro_batch_view pivots = batch(block(a, 0, 0, 1, 1), b.rows, diagonal(a).stride);
  const gabbro_batch_view rows = batch(first_rows(b, 1), b.rows, b.row_stride);
  check(gabbro_batched_trsm(on, GABBRO_LEFT, GABBRO_LOWER, GABBRO_OP_NONE, GABBRO_DIAGONAL_STORED, constant(a.type, 1),
                            &pivots, &rows, {}, nullptr));
}

void factor_ldl_on_host(const Call& on, bool hermitian, const Matrix& a) {
  using Complex = std::complex<double>;
  const Index n = a.rows;
  const HostArray values = on.download(a);
  std::vector<Complex> column(static_cast<std::size_t>(n));
  std::vector<Complex> row(column.size());  // Of D L^H.
  std::vector<Complex> lower(static_cast<std::size_t>(n * n));
  for (Index j = 0; j < n; ++j) {
    for (Index k = 0; k < j; ++k) row[k] = lower[k + k * n] * (hermitian ? conj(lower[j + k * n]) : lower[j + k * n]);
    for (Index i = j; i < n; ++i) {
      const Number given = load(values, i + j * n);
      column[i] = {given.re, hermitian && i == j ? 0 : given.im};
      for (Index k = 0; k < j; ++k) column[i] -= lower[i + k * n] * row[k];
    }
    if (hermitian) column[j].imag(0);
    for (Index i = j; i < n; ++i) {
      lower[i + j * n] = i == j ? column[j] : column[i] / column[j];
      store(values, i + j * n, {lower[i + j * n].real(), lower[i + j * n].imag()});
    }
  }
  on.copy(host_matrix(values, n, n, std::max<Index>(n, 1)), a);
}

// The lower triangle of C -= L W^H, which is Hermitian. Only small blocks on the diagonal do the work twice.
void subtract_lower(const Call& on, Symmetry symmetry, const Matrix& l, const Matrix& w, const Matrix& c) {
  constexpr Index smallest_split = 512;
  if (c.rows > smallest_split) {
    const Index k = split(c.rows);
    const Index rest = c.rows - k;
    subtract_lower(on, symmetry, first_rows(l, k), first_rows(w, k), block(c, 0, 0, k, k));
    subtract(on, block(l, k, 0, rest, l.cols), mirror(symmetry), first_rows(w, k), block(c, k, 0, rest, k));
    return subtract_lower(on, symmetry, block(l, k, 0, rest, l.cols), block(w, k, 0, rest, w.cols),
                          block(c, k, k, rest, rest));
  }
  const HostArray minus_half(c.type, 1);
  store(minus_half, 0, {-0.5});
  if (symmetry == Symmetry::symmetric) {
    return check(gabbro_syr2k(on, GABBRO_LOWER, GABBRO_OP_NONE, host_scalar(minus_half), l, w, constant(c.type, 1), c));
  }
  check(
      gabbro_her2k(on, GABBRO_LOWER, GABBRO_OP_NONE, host_scalar(minus_half), l, w, constant(real_type(c.type), 1), c));
}

void factor_lower(const Call& on, Symmetry symmetry, const Matrix& a, const Vector& workspace) {
  if (a.rows <= leaf_order) return factor_ldl_on_host(on, symmetry == Symmetry::hermitian, a);
  const Index k = split(a.rows);
  const Index rest = a.rows - k;
  const Matrix a11 = block(a, 0, 0, k, k);
  const Matrix a21 = block(a, k, 0, rest, k);
  const Matrix a22 = block(a, k, k, rest, rest);
  const Matrix unscaled{a.type, workspace.data, rest, k, 1, rest};
  factor_lower(on, symmetry, a11, workspace);
  solve(on, GABBRO_RIGHT, GABBRO_LOWER, mirror(symmetry), GABBRO_DIAGONAL_UNIT, a11, a21);
  on.copy(a21, unscaled);
  divide_rows(on, a11, transposed(a21));
  subtract_lower(on, symmetry, a21, unscaled, a22);
  factor_lower(on, symmetry, a22, workspace);
}

// The upper triangle becomes the U of U^H D U, which is the L of the transpose.
void factor_ldl(Call& on, Symmetry symmetry, magma_uplo_t uplo, const Matrix& a) {
  factor_lower(on, symmetry, uplo == MagmaLower ? a : transposed(a), on.temporary(a.type, a.rows * a.rows / 4));
  on.info = first_zero(on, a);
}

void solve_ldl(const Call& on, Symmetry symmetry, magma_uplo_t uplo, const Matrix& a, const Matrix& b) {
  const bool lower = uplo == MagmaLower;
  solve(on, GABBRO_LEFT, triangle(uplo), lower ? GABBRO_OP_NONE : mirror(symmetry), GABBRO_DIAGONAL_UNIT, a, b);
  divide_rows(on, a, b);
  solve(on, GABBRO_LEFT, triangle(uplo), lower ? mirror(symmetry) : GABBRO_OP_NONE, GABBRO_DIAGONAL_UNIT, a, b);
}

}  // namespace

Int getrf_nopiv(const char* routine, Int m, Int n, Dense a) {
  return run(routine, nullptr, [&](Call& on) {
    require({m >= 0, n >= 0, any, leads(a.ld, m)});
    const Staged lu(on, a, m, n);
    factor_lu(on, lu);
    lu.store();
  });
}

Int getrs_nopiv(const char* routine, magma_trans_t trans, Int n, Int nrhs, Dense a, Dense b) {
  return run(routine, nullptr, [&](Call& on) {
    require({is_op(trans), n >= 0, nrhs >= 0, any, leads(a.ld, n), any, leads(b.ld, n)});
    solve_lu(on, op(trans), a.view(on, n, n), b.view(on, n, nrhs));
  });
}

Int gesv_nopiv(const char* routine, Int n, Int nrhs, Dense a, Dense b) {
  return run(routine, nullptr, [&](Call& on) {
    require({n >= 0, nrhs >= 0, any, leads(a.ld, n), any, leads(b.ld, n)});
    factor_lu(on, a.view(on, n, n));
    if (on.info == 0) solve_lu(on, GABBRO_OP_NONE, a.view(on, n, n), b.view(on, n, nrhs));
  });
}

Int hetrf_nopiv(const char* routine, Symmetry symmetry, magma_uplo_t uplo, Int n, Dense a) {
  return run(routine, nullptr, [&](Call& on) {
    require({is_triangle(uplo), n >= 0, any, leads(a.ld, n)});
    const Staged factors(on, a, n, n);
    factor_ldl(on, symmetry, uplo, factors);
    factors.store();
  });
}

Int hetrs_nopiv(const char* routine, Symmetry symmetry, magma_uplo_t uplo, Int n, Int nrhs, Dense a, Dense b) {
  return run(routine, nullptr, [&](Call& on) {
    require({is_triangle(uplo), n >= 0, nrhs >= 0, any, leads(a.ld, n), any, leads(b.ld, n)});
    solve_ldl(on, symmetry, uplo, a.view(on, n, n), b.view(on, n, nrhs));
  });
}

Int hesv_nopiv(const char* routine, Symmetry symmetry, magma_uplo_t uplo, Int n, Int nrhs, Dense a, Dense b) {
  return run(routine, nullptr, [&](Call& on) {
    require({is_triangle(uplo), n >= 0, nrhs >= 0, any, leads(a.ld, n), any, leads(b.ld, n)});
    factor_ldl(on, symmetry, uplo, a.view(on, n, n));
    if (on.info == 0) solve_ldl(on, symmetry, uplo, a.view(on, n, n), b.view(on, n, nrhs));
  });
}

}  // namespace gabbro::magma
