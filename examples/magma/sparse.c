/* Convection and diffusion on a grid, solved by IDR with ILU. Only the options that matter are set. */
#include <magmasparse.h>

#include "common.h"

enum { side = 20, n = side * side };
static magma_index_t row[n + 1];
static magma_index_t col[5 * n];
static double val[5 * n];
static double rhs[n];
static double solution[n];

static void add_entry(int i, int j, double value) {
  col[row[i + 1]] = j;
  val[row[i + 1]++] = value;
}

static void assemble(void) {
  for (int i = 0; i < n; ++i) {
    row[i + 1] = row[i];
    if (i >= side) add_entry(i, i - side, -1);
    if (i % side > 0) add_entry(i, i - 1, -1.4);
    add_entry(i, i, 4);
    if (i % side < side - 1) add_entry(i, i + 1, -0.6);
    if (i < n - side) add_entry(i, i + side, -1);
    rhs[i] = 1;
  }
}

int main(void) {
  magma_queue_t queue = start();
  assemble();

  /* NOLINTBEGIN(bugprone-invalid-enum-default-initialization) */
  magma_d_matrix a = {Magma_CSR};
  magma_d_matrix b = {Magma_CSR};
  magma_d_matrix da = {Magma_CSR};
  magma_d_matrix db = {Magma_CSR};
  magma_d_matrix dx = {Magma_CSR};
  /* NOLINTEND(bugprone-invalid-enum-default-initialization) */
  must(magma_dcsrset(n, n, row, col, val, &a, queue));
  must(magma_dvset(n, 1, rhs, &b, queue));
  must(magma_dmtransfer(a, &da, Magma_CPU, Magma_DEV, queue));
  must(magma_dmtransfer(b, &db, Magma_CPU, Magma_DEV, queue));
  must(magma_dvinit(&dx, Magma_DEV, n, 1, 0.0, queue));

  magma_dopts opts;
  opts.solver_par.solver = Magma_PIDRMERGE;
  opts.solver_par.restart = 8;
  opts.solver_par.maxiter = 1000;
  opts.solver_par.rtol = 1e-10;
  opts.precond_par.solver = Magma_ILU;
  opts.precond_par.levels = 0;
  opts.precond_par.trisolver = Magma_CUSOLVE;
  must(magma_dsolverinfo_init(&opts.solver_par, &opts.precond_par, queue));
  must(magma_d_precondsetup(da, db, &opts.solver_par, &opts.precond_par, queue));
  must(magma_d_solver(da, db, &dx, &opts, queue));
  printf("%d iterations\n", (int)opts.solver_par.numiter);

  magma_int_t rows = 0;
  magma_int_t cols = 0;
  must(magma_dvcopy(dx, &rows, &cols, solution, queue));
  must(magma_dsolverinfo_free(&opts.solver_par, &opts.precond_par, queue));
  must(magma_dmfree(&da, queue));
  must(magma_dmfree(&db, queue));
  must(magma_dmfree(&dx, queue));

  double squares = 0;
  for (int i = 0; i < n; ++i) {
    double residual = rhs[i];
    for (int k = row[i]; k < row[i + 1]; ++k) residual -= val[k] * solution[col[k]];
    squares += residual * residual;
  }
  return finish(queue, "IDR with ILU", sqrt(squares / n), opts.solver_par.rtol);
}
