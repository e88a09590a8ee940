// MAGMA's sparse matrices and solvers, for any precision.
#pragma once

#include <magmasparse.h>

#include "magma/call.hpp"
#include "magma/kept.hpp"

namespace gabbro::magma {

// The four structs differ only in the type of `val`.
struct Sparse : magma_s_matrix {
  // NOLINTNEXTLINE(bugprone-invalid-enum-default-initialization): MAGMA's empty matrix is zeros
  explicit Sparse(gabbro_type of_type) : magma_s_matrix{}, type(of_type) { storage_type = Magma_CSR; }

  template <class Typed>
  Sparse(const Typed& given) : Sparse(type_of(given.val)) {
    static_assert(sizeof given == sizeof(magma_s_matrix));
    std::memcpy(static_cast<magma_s_matrix*>(this), static_cast<const void*>(&given), sizeof given);
  }

  [[nodiscard]] bool on_device() const { return raw(memory_location) == Magma_DEV; }

  gabbro_type type;
};

// Frees what it owns.
void release(Sparse matrix);

// As in MAGMA, a result takes the place of what its struct held.
template <class Typed>
void replace(Typed& target, const Sparse& made) {
  const Sparse old(target);
  std::memcpy(static_cast<void*>(&target), static_cast<const magma_s_matrix*>(&made), sizeof target);
  if (old.val == nullptr || old.val != made.val) release(old);
}

// These borrow the caller's arrays.
Sparse borrow_csr(Int rows, Int cols, Int* offsets, Int* indices, Array values);
Sparse borrow_dense(Int rows, Int cols, Array values, magma_location_t place);

Sparse filled(Call& on, magma_location_t place, Int rows, Int cols, Array value);
Sparse transfer(Call& on, const Sparse& from, magma_location_t place);
Sparse convert(Call& on, const Sparse& from, magma_storage_t format, Int slice_rows);
Sparse read_file(Call& on, gabbro_type type, const char* path);

// The elements of a Magma_DENSE, on the side where they lie.
Matrix elements(const Call& on, const Sparse& vectors);
SparseHandle assemble(const Call& on, const Sparse& matrix);

// y = alpha A x + beta y
void multiply(Call& on, Array alpha, const Sparse& a, const Sparse& x, Array beta, const Sparse& y);

// The norm of each column of B - A X.
std::vector<double> residual_norms(Call& on, const gabbro_sparse* a, const Matrix& b, const Matrix& x);

// The members of magma_dopts that are read. Any of them may be unset.
struct Settings {
  template <class Solver, class Precond>
  Settings(const Solver& solver, const Precond& precond)
      : method(raw(solver.solver)),
        rtol(solver.rtol),
        atol(solver.atol),
        maxiter(solver.maxiter),
        restart(solver.restart),
        verbose(solver.verbose),
        history(solver.kept),
        kind(raw(precond.solver)),
        trisolver(raw(precond.trisolver)),
        levels(precond.levels),
        preconditioner(precond.kept) {}

  int method;
  double rtol;
  double atol;
  Int maxiter;
  Int restart;
  Int verbose;
  std::int64_t history;
  int kind;
  int trisolver;
  Int levels;
  std::int64_t preconditioner;
};

inline constexpr Int default_iterations = 1000;
inline constexpr Int default_restart = 30;

// Of the column that fared worst.
struct Result {
  Int iterations = 0;
  Int products = 0;
  double first_residual = 0;
  double last_residual = 0;
  double seconds = 0;
};

// Returns the number under which it is kept, or 0 if none is asked for.
std::int64_t set_up_preconditioner(Call& on, const Sparse& a, const Settings& settings);

// Leaves MAGMA's verdict in on.info.
Result solve(Call& on, const Sparse& a, const Sparse& b, const Sparse& x, const Settings& settings);

// Room for the residuals that `verbose` asks for, or null.
std::shared_ptr<Kept> make_history(Int maxiter, Int verbose);

}  // namespace gabbro::magma
