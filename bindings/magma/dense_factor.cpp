// LU with pivoting, and Cholesky. Gabbro takes a matrix on the host as it is, even if the device has no room for it.
#include <gabbro/dense_cholesky.h>
#include <gabbro/dense_lu.h>
#include <gabbro/elementwise.h>

#include "magma/dense.hpp"

namespace gabbro::magma {
namespace {

bool are_pivots(const Int* pivots, Int n) {
  return n <= 0 ||
         (pivots != nullptr && std::all_of(pivots, pivots + n, [&](Int row) { return row >= 1 && row <= n; }));
}

// Returns the pivots on the device.
// NOLINTNEXTLINE(readability-non-const-parameter): they are written through a view
Vector factor_lu(Call& on, const Matrix& a, Int* pivots) {
  const Vector swaps = on.temporary(GABBRO_INT32, std::min(a.rows, a.cols));
  check(gabbro_getrf(on, a, swaps, host_scalar(&on.info)));
  on.copy(swaps, host_vector(pivots, swaps.size));
  return swaps;
}

}  // namespace

bool Work::answer(Index order, bool asked_elsewhere) const {
  const bool asked = size == -1 || asked_elsewhere;
  if (!asked && (size == 0 || first.data == nullptr)) return false;
  not_null(static_cast<char*>(first.data));
  const Index wanted = block_size * std::clamp<Index>(order, 1, INT32_MAX / (2 * block_size));
  if (first.type == GABBRO_INT32)
    *static_cast<Int*>(first.data) = static_cast<Int>(wanted);
  else
    store(first, 0, {static_cast<double>(wanted)});
  return asked;
}

Int first_zero(const Call& on, const Matrix& a) {
  const HostArray values = on.download(as_column(diagonal(a)));
  for (Int k = 0; k < diagonal(a).size; ++k) {
    const Number value = load(values, k);
    if (value.re == 0 && value.im == 0) return k + 1;
  }
  return 0;
}

Int getrf(const char* routine, Int m, Int n, Dense a, Int* pivots) {
  return run(routine, nullptr, [&](Call& on) {
    require({m >= 0, n >= 0, any, leads(a.ld, m)});
    factor_lu(on, a.view(on, m, n), pivots);
  });
}

Int getrs(const char* routine, magma_trans_t trans, Int n, Int nrhs, Dense a, const Int* pivots, Dense b) {
  return run(routine, nullptr, [&](Call& on) {
    require({is_op(trans), n >= 0, nrhs >= 0, any, leads(a.ld, n), nrhs == 0 || are_pivots(pivots, n), any,
             leads(b.ld, n)});
    if (nrhs > 0)
      check(gabbro_getrs(on, op(trans), a.view(on, n, n), on.stage(host_vector(pivots, n)), b.view(on, n, nrhs)));
  });
}

Int gesv(const char* routine, Int n, Int nrhs, Dense a, Int* pivots, Dense b) {
  return run(routine, nullptr, [&](Call& on) {
    require({n >= 0, nrhs >= 0, any, leads(a.ld, n), any, any, leads(b.ld, n)});
    const Matrix lu = a.view(on, n, n);
    const Vector swaps = factor_lu(on, lu, pivots);
    if (on.info != 0) return;
    check(gabbro_getrs(on, GABBRO_OP_NONE, lu, swaps, b.view(on, n, nrhs)));
  });
}

Int getri(const char* routine, Int n, Dense a, const Int* pivots) {
  return run(routine, nullptr, [&](Call& on) {
    require({n >= 0, any, leads(a.ld, n), are_pivots(pivots, n)});
    const Matrix lu = a.view(on, n, n);
    on.info = first_zero(on, lu);
    if (on.info == 0) check(gabbro_getri(on, on.clone(lu), on.stage(host_vector(pivots, n)), lu));
  });
}

Int potrf(const char* routine, magma_uplo_t uplo, Int n, Dense a) {
  return run(routine, nullptr, [&](Call& on) {
    require({is_triangle(uplo), n >= 0, any, leads(a.ld, n)});
    check(gabbro_potrf(on, triangle(uplo), a.view(on, n, n), host_scalar(&on.info)));
  });
}

Int potrs(const char* routine, magma_uplo_t uplo, Int n, Int nrhs, Dense a, Dense b) {
  return run(routine, nullptr, [&](Call& on) {
    require({is_triangle(uplo), n >= 0, nrhs >= 0, any, leads(a.ld, n), any, leads(b.ld, n)});
    check(gabbro_potrs(on, triangle(uplo), a.view(on, n, n), b.view(on, n, nrhs)));
  });
}

Int posv(const char* routine, magma_uplo_t uplo, Int n, Int nrhs, Dense a, Dense b) {
  return run(routine, nullptr, [&](Call& on) {
    require({is_triangle(uplo), n >= 0, nrhs >= 0, any, leads(a.ld, n), any, leads(b.ld, n)});
    check(gabbro_potrf(on, triangle(uplo), a.view(on, n, n), host_scalar(&on.info)));
    if (on.info == 0) check(gabbro_potrs(on, triangle(uplo), a.view(on, n, n), b.view(on, n, nrhs)));
  });
}

Int potri(const char* routine, magma_uplo_t uplo, Int n, Dense a) {
  return run(routine, nullptr, [&](Call& on) {
    require({is_triangle(uplo), n >= 0, any, leads(a.ld, n)});
    const Staged factor(on, a, n, n);
    on.info = first_zero(on, factor);
    if (on.info != 0) return;
    const Matrix inverse = on.temporary(factor.type, n, n);
    check(gabbro_potri(on, triangle(uplo), factor, inverse));
    check(gabbro_copy_triangle(on, triangle(uplo), inverse, factor));
    factor.store();
  });
}

}  // namespace gabbro::magma
