// The entries of the sparse routines.
#include "magma/sparse.hpp"

#include <cstdio>

using namespace gabbro::magma;

namespace {

// The matrix itself if it is that already, and else arrays that the caller frees.
Sparse csr_on_host(Call& on, const Sparse& a) {
  const bool is_csr = raw(a.storage_type) == Magma_CSR;
  if (!a.on_device()) return is_csr ? a : convert(on, a, Magma_CSR, 0);
  const Sparse moved = transfer(on, a, Magma_CPU);
  if (is_csr) return moved;
  const Sparse converted = convert(on, moved, Magma_CSR, 0);
  release(moved);
  return converted;
}

Matrix tell_shape(const Call& on, const Sparse& v, Int* m, Int* n) {
  const Matrix view = elements(on, v);
  not_null(m) = v.num_rows;
  not_null(n) = v.num_cols;
  return view;
}

// The vector's own array if it lies there, and else a copy that the caller frees.
void* lend(Call& on, const Sparse& v, magma_location_t place, Int* m, Int* n) {
  tell_shape(on, v, m, n);
  return raw(v.memory_location) == place ? v.val : transfer(on, v, place).val;
}

void copy_out(Call& on, const Sparse& v, Int* m, Int* n, gabbro_address to) {
  const Matrix from = tell_shape(on, v, m, n);
  on.copy(from, {from.type, to, from.rows, from.cols, from.row_stride, from.col_stride});
  on.queue.finish();
}

template <class Solver, class Precond>
void initialise(Solver& solver, Precond& precond) {
  if (raw(solver.solver) == 0) solver.solver = Magma_CG;
  if (solver.maxiter <= 0) solver.maxiter = default_iterations;
  if (solver.restart <= 0) solver.restart = default_restart;
  solver.numiter = solver.spmv_count = solver.info = precond.numiter = precond.spmv_count = 0;
  solver.init_res = solver.final_res = solver.iter_res = 0;
  solver.runtime = precond.runtime = precond.setuptime = 0;
  solver.eigenvalues = nullptr;
  solver.eigenvectors = nullptr;
  precond.kept = 0;
  const auto history = make_history(solver.maxiter, solver.verbose);
  solver.res_vec = history ? history->residuals.data() : nullptr;
  solver.timing = history ? history->times.data() : nullptr;
  solver.kept = history ? keep(history) : 0;
}

template <class Solver>
void tell(Solver& solver, const Result& result) {
  using Real = decltype(solver.init_res);
  solver.numiter = result.iterations;
  solver.spmv_count = result.products;
  solver.init_res = static_cast<Real>(result.first_residual);
  solver.final_res = solver.iter_res = static_cast<Real>(result.last_residual);
  solver.runtime = result.seconds;
}

}  // namespace

#define GABBRO_EACH "magma/typed/sparse.hpp"
#include <gabbro_magma/each_precision.h>
