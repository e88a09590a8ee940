// LAPACK's routines on one matrix, for any precision and either side. Each checks its arguments in MAGMA's order, runs
// on the null stream, and is complete on return. `routine` is the name that the caller knows.
#pragma once

#include "magma/call.hpp"

namespace gabbro::magma {

// A matrix as the caller gave it.
struct Dense {
  Array first;
  Int ld;
  bool on_device;

  [[nodiscard]] Matrix view(const Call& on, Index rows, Index cols) const {
    return on_device ? on.matrix(first, rows, cols, ld) : host_matrix(first, rows, cols, ld);
  }
};

inline Dense host(Array first, Int ld) { return {first, ld, false}; }
inline Dense device(Array first, Int ld) { return {first, ld, true}; }

// An operand that is changed on the device, wherever it lies.
struct Staged : Matrix {
  Staged(Call& call, const Matrix& given) : Matrix(call.stage(given)), on(call), original(given) {}
  Staged(Call& call, const Dense& a, Index rows, Index cols) : Staged(call, a.view(call, rows, cols)) {}

  void store() const { on.copy(*this, original); }

  Call& on;
  Matrix original;
};

// The caller's workspace is never used, so any size will do.
struct Work {
  Array first;
  Int size;

  [[nodiscard]] bool valid() const { return size >= -1; }

  // Puts a modest size in its first element. Returns whether the call only asked for that.
  [[nodiscard]] bool answer(Index order, bool asked_elsewhere = false) const;
};

inline constexpr Int block_size = 32;

// The position from 1 of the first zero on the diagonal, or 0.
Int first_zero(const Call& on, const Matrix& a);

enum class Symmetry { hermitian, symmetric };

// `pivots` lie on the host.
Int getrf(const char* routine, Int m, Int n, Dense a, Int* pivots);
Int getrs(const char* routine, magma_trans_t trans, Int n, Int nrhs, Dense a, const Int* pivots, Dense b);
Int gesv(const char* routine, Int n, Int nrhs, Dense a, Int* pivots, Dense b);
Int getri(const char* routine, Int n, Dense a, const Int* pivots);

Int potrf(const char* routine, magma_uplo_t uplo, Int n, Dense a);
Int potrs(const char* routine, magma_uplo_t uplo, Int n, Int nrhs, Dense a, Dense b);
Int posv(const char* routine, magma_uplo_t uplo, Int n, Int nrhs, Dense a, Dense b);
Int potri(const char* routine, magma_uplo_t uplo, Int n, Dense a);

Int getrf_nopiv(const char* routine, Int m, Int n, Dense a);
Int getrs_nopiv(const char* routine, magma_trans_t trans, Int n, Int nrhs, Dense a, Dense b);
Int gesv_nopiv(const char* routine, Int n, Int nrhs, Dense a, Dense b);
Int hetrf_nopiv(const char* routine, Symmetry symmetry, magma_uplo_t uplo, Int n, Dense a);
Int hetrs_nopiv(const char* routine, Symmetry symmetry, magma_uplo_t uplo, Int n, Int nrhs, Dense a, Dense b);
Int hesv_nopiv(const char* routine, Symmetry symmetry, magma_uplo_t uplo, Int n, Int nrhs, Dense a, Dense b);

// The factors are in the format of LAPACK's hetrf. Pivots that are read may lie on either side.
Int hetrf(const char* routine, magma_uplo_t uplo, Int n, Dense a, Int* pivots);
Int hetrs(const char* routine, magma_uplo_t uplo, Int n, Int nrhs, Dense a, const Int* pivots, Dense b,
          magma_queue_t queue);
Int hesv(const char* routine, magma_uplo_t uplo, Int n, Int nrhs, Dense a, Int* pivots, Dense b);
Int inertia(const char* routine, magma_uplo_t uplo, Int n, Dense a, const Int* pivots, Int* counts,
            magma_queue_t queue);
Int diagonal_inertia(const char* routine, Int n, Dense a, Int* counts, magma_queue_t queue);

// The reflectors are LAPACK's, and `tau` lies on the host.
Int geqrf(const char* routine, Int m, Int n, Dense a, Array tau, Work work);
Int geqrs(const char* routine, Int m, Int n, Int nrhs, Dense a, Array tau, Dense b, Work work);
Int gels(const char* routine, magma_trans_t trans, Int m, Int n, Int nrhs, Dense a, Dense b, Work work);
Int ungqr(const char* routine, Int m, Int n, Int k, Dense a, Array tau);
Int unmqr(const char* routine, magma_side_t side, magma_trans_t trans, Int m, Int n, Int k, Dense a, Array tau, Dense c,
          Work work);

// `further` are the workspaces of reals and of integers.
Int heevd(const char* routine, magma_vec_t jobz, magma_uplo_t uplo, Int n, Dense a, Array w, Work work,
          std::initializer_list<Work> further);
Int gesvd(const char* routine, magma_vec_t jobu, magma_vec_t jobvt, Int m, Int n, Dense a, Array s, Dense u, Dense vt,
          Work work);
Int gesdd(const char* routine, magma_vec_t jobz, Int m, Int n, Dense a, Array s, Dense u, Dense vt, Work work);

// For a real matrix `w` gets the real parts and `wi` the imaginary ones.
Int geev(const char* routine, magma_vec_t jobvl, magma_vec_t jobvr, Int n, Dense a, Array w, void* wi, Dense vl,
         Dense vr, Work work);

}  // namespace gabbro::magma
