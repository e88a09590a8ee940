// The Krylov solvers. Callers leave much of magma_dopts unset, so a member that cannot be meant takes its default.
// atol is the one most often unset, so it never ends a solve that has an rtol.
#include <gabbro/blas.h>
#include <gabbro/solve.h>

#include <cmath>

#include "magma/sparse.hpp"

namespace gabbro::magma {
namespace {

struct Method {
  gabbro_method method;
  Int products;  // In an iteration.
  std::array<int, 3> plain;
  std::array<int, 2> preconditioned;
};

// The merged forms differ only in their kernels. MAGMA's Magma_GMRES also applies a preconditioner.
constexpr Method methods[] = {
    {GABBRO_METHOD_CG, 1, {Magma_CG, Magma_CGMERGE}, {Magma_PCG, Magma_PCGMERGE}},
    {GABBRO_METHOD_BICGSTAB,
     2,
     {Magma_BICGSTAB, Magma_BICGSTABMERGE, Magma_BICGSTABMERGE2},
     {Magma_PBICGSTAB, Magma_PBICGSTABMERGE}},
    {GABBRO_METHOD_GMRES, 1, {Magma_GMRES}, {Magma_PGMRES}},
    {GABBRO_METHOD_IDR, 1, {Magma_IDR, Magma_IDRMERGE}, {Magma_PIDR, Magma_PIDRMERGE}},
    {GABBRO_METHOD_BICG, 2, {Magma_BICG, Magma_BICGMERGE}, {Magma_PBICG, Magma_PBICGMERGE}},
    {GABBRO_METHOD_CGS, 2, {Magma_CGS, Magma_CGSMERGE}, {Magma_PCGS, Magma_PCGSMERGE}},
    {GABBRO_METHOD_QMR, 2, {Magma_QMR, Magma_QMRMERGE}, {Magma_PQMR, Magma_PQMRMERGE}},
    {GABBRO_METHOD_TFQMR, 2, {Magma_TFQMR, Magma_TFQMRMERGE}, {Magma_PTFQMR, Magma_PTFQMRMERGE}}};

bool among(const auto& names, int name) { return name != 0 && std::ranges::find(names, name) != names.end(); }

const Method* find_method(int name) {
  for (const Method& method : methods) {
    if (among(method.plain, name) || among(method.preconditioned, name)) return &method;
  }
  return nullptr;
}

bool is_name(int value) { return value >= Magma_CG && value <= Magma_ILUT; }

// Leftover bits that are read as a number are mostly tiny, huge or negative.
bool is_tolerance(double value, double limit) { return value > 1e-30 && value < limit; }

Int within(Int value, Int most, Int otherwise) { return value > 0 && value <= most ? value : otherwise; }

using OperatorHandle = Handle<gabbro_operator, gabbro_operator_release>;

OperatorHandle operator_of(gabbro_sparse* a) {
  gabbro_operator* made = nullptr;
  check(gabbro_operator_from_sparse(a, &made));
  return OperatorHandle(made);
}

// Null for Magma_NONE.
std::shared_ptr<Kept> make_preconditioner(const Call& on, gabbro_sparse* a, const Settings& settings) {
  if (settings.kind == 0 || settings.kind == Magma_NONE) return nullptr;
  gabbro_precond_options options{};
  options.size = sizeof options;
  gabbro_precond kind = GABBRO_PRECOND_JACOBI;
  if (settings.kind == Magma_ILU || settings.kind == Magma_ICC) {
    const bool exact = !is_name(settings.trisolver) || settings.trisolver == Magma_CUSOLVE ||
                       settings.trisolver == Magma_SYNCFREESOLVE;
    if (!exact) not_covered("precond_par.trisolver", settings.trisolver);
    // The ILU of a Hermitian matrix is its IC, whose symmetry is exact, as CG needs.
    const Method* const method = find_method(settings.method);
    const bool cholesky = settings.kind == Magma_ICC || (method != nullptr && method->method == GABBRO_METHOD_CG);
    options.fill_level = within(settings.levels, 16, 0);
    if (options.fill_level == 0)
      kind = cholesky ? GABBRO_PRECOND_IC0 : GABBRO_PRECOND_ILU0;
    else
      kind = cholesky ? GABBRO_PRECOND_IC : GABBRO_PRECOND_ILU;
  } else if (settings.kind != Magma_JACOBI) {
    not_covered("precond_par.solver", settings.kind);
  }
  const auto kept = std::make_shared<Kept>();
  kept->kind = settings.kind;
  gabbro_preconditioner* made = nullptr;
  check(gabbro_preconditioner_create(on, operator_of(a).get(), kind, &options, &made));
  kept->preconditioner.reset(made);
  gabbro_preconditioner_info info{};
  info.size = sizeof info;
  check(gabbro_preconditioner_describe(on, made, &info));
  if (info.outcome == GABBRO_CONVERGED) return kept;
  fail(MAGMA_ERR_BADPRECOND, std::string("the preconditioner's set-up ended with '") +
                                 gabbro_outcome_name(info.outcome) +
                                 (info.row >= 0 ? "' at row " + std::to_string(info.row) : "'"));
}

// One that was not set up is made for this solve.
std::shared_ptr<Kept> preconditioner_for(const Call& on, gabbro_sparse* a, const Method& method,
                                         const Settings& settings) {
  const bool wanted =
      among(method.preconditioned, settings.method) || (settings.method == Magma_GMRES && is_name(settings.kind));
  if (!wanted) return nullptr;
  const auto kept = find_kept(settings.preconditioner);
  return kept && kept->preconditioner && kept->kind == settings.kind ? kept : make_preconditioner(on, a, settings);
}

double norm_of(const Call& on, const Vector& x) {
  const HostArray norm(real_type(x.type), 1);
  check(gabbro_nrm2(on, x, host_scalar(norm)));
  return load(norm, 0).re;
}

Int verdict(gabbro_outcome outcome, const Result& result) {
  if (outcome == GABBRO_CONVERGED) return MAGMA_SUCCESS;
  if (outcome == GABBRO_NOT_POSITIVE_DEFINITE || outcome == GABBRO_NOT_SYMMETRIC) return MAGMA_NONSPD;
  if (outcome == GABBRO_NOT_FINITE) return MAGMA_ERR_NAN;
  return result.last_residual < result.first_residual ? MAGMA_SLOW_CONVERGENCE : MAGMA_DIVERGENCE;
}

void record_history(const Settings& settings, const gabbro_report& report, double scale) {
  const auto kept = find_kept(settings.history);
  if (!kept || settings.verbose <= 0 || report.history == nullptr) return;
  std::ranges::fill(kept->residuals, NAN);
  for (Index k = 0; k < std::ssize(kept->residuals) && k * settings.verbose <= report.iterations; ++k) {
    kept->residuals[k] = scale * report.history[k * settings.verbose];
  }
}

// With a usable rtol the solve aims at that, and atol can only excuse a miss.
Int solve_column(const Call& on, gabbro_solver* solver, const Settings& settings, const Vector& b, const Vector& x,
                 Result& result) {
  const double scale = norm_of(on, b);
  const double atol = is_tolerance(settings.atol, 1e-2 * scale) ? settings.atol : 0;
  gabbro_solve_options options{};
  options.size = sizeof options;
  if (is_tolerance(settings.rtol, 1))
    options.tolerance = settings.rtol;
  else
    options.absolute_tolerance = atol;
  options.max_iterations = within(settings.maxiter, INT32_MAX, default_iterations);
  options.guess = x;
  gabbro_report report{};
  report.size = sizeof report;
  check(gabbro_solver_solve(solver, b, x, &options, &report));
  record_history(settings, report, scale);
  result.iterations = static_cast<Int>(report.iterations);
  result.last_residual = report.residual * scale;
  return atol > 0 && result.last_residual <= atol ? MAGMA_SUCCESS : verdict(report.outcome, result);
}

}  // namespace

std::vector<double> residual_norms(Call& on, const gabbro_sparse* a, const Matrix& b, const Matrix& x) {
  if (b.cols != x.cols) fail(MAGMA_ERR_ILLEGAL_VALUE, "b and x differ in their numbers of columns");
  const Vector residual = on.temporary(b.type, b.rows);
  std::vector<double> norms;
  for (Index j = 0; j < b.cols; ++j) {
    check(gabbro_sparse_residual(on, a, column(x, j), column(b, j), residual));
    norms.push_back(norm_of(on, residual));
  }
  return norms;
}

std::int64_t set_up_preconditioner(Call& on, const Sparse& a, const Settings& settings) {
  auto kept = make_preconditioner(on, assemble(on, a).get(), settings);
  check(gabbro_queue_finish(on));
  return kept ? keep(std::move(kept)) : 0;
}

Result solve(Call& on, const Sparse& a, const Sparse& b, const Sparse& x, const Settings& settings) {
  const Method* const method = find_method(settings.method == 0 ? Magma_CG : settings.method);
  if (method == nullptr) not_covered("solver_par.solver", settings.method);
  const double start = magma_wtime();
  const SparseHandle matrix = assemble(on, a);
  const Matrix sides = on.stage(elements(on, b));
  const Matrix solutions = on.stage(elements(on, x));
  const std::vector<double> first_residuals = residual_norms(on, matrix.get(), sides, solutions);

  const auto kept = preconditioner_for(on, matrix.get(), *method, settings);
  gabbro_solver_options options{};
  options.size = sizeof options;
  options.method = method->method;
  if (kept)
    options.preconditioner = kept->preconditioner.get();
  else
    options.precond = GABBRO_PRECOND_NONE;
  if (options.method == GABBRO_METHOD_GMRES) options.restart = within(settings.restart, 1000, default_restart);
  if (options.method == GABBRO_METHOD_IDR) options.shadow_vectors = within(settings.restart, 16, 0);
  gabbro_solver* made = nullptr;
  check(gabbro_solver_create(on, operator_of(matrix.get()).get(), &options, &made));
  const Handle<gabbro_solver, gabbro_solver_release> solver(made);

  Result worst;
  for (Index j = 0; j < sides.cols; ++j) {
    Result result{.first_residual = first_residuals[j]};
    const Int code = solve_column(on, made, settings, column(sides, j), column(solutions, j), result);
    if (on.info != MAGMA_SUCCESS) continue;
    if (code != MAGMA_SUCCESS || result.last_residual >= worst.last_residual) worst = result;
    on.info = code;
  }
  on.copy(solutions, elements(on, x));
  worst.products = static_cast<Int>(std::min<Index>(Index{worst.iterations} * method->products, INT32_MAX));
  worst.seconds = magma_wtime() - start;
  return worst;
}

std::shared_ptr<Kept> make_history(Int maxiter, Int verbose) {
  constexpr Int longest = 1 << 24;
  if (verbose <= 0 || maxiter / verbose >= longest) return nullptr;
  const auto kept = std::make_shared<Kept>();
  kept->residuals.assign(maxiter / verbose + 1, NAN);
  kept->times = kept->residuals;
  return kept;
}

}  // namespace gabbro::magma
