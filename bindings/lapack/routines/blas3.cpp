// Level-3 BLAS.
#include <gabbro/blas3.h>

#include "lapack/symbols.hpp"

namespace gabbro::lapack {
namespace {

enum class Symmetry : unsigned char { symmetric, hermitian };

// An operand is not read where its coefficient is zero, and its address may then be anything.
Matrix input_for(Job& job, gabbro_scalar_view coefficient, const Matrix& host) {
  const bool unread = equals(coefficient.type, coefficient.data.handle, 0) || host.rows == 0 || host.cols == 0;
  return unread ? job.scratch_like(host) : job.input(host);
}

Matrix output_for(Job& job, gabbro_scalar_view coefficient, const Matrix& host) {
  return equals(coefficient.type, coefficient.data.handle, 0) ? job.scratch_like(host) : job.copy_of(host);
}

// A matrix whose op is rows x cols.
Matrix stored(const Call& call, char trans, const void* data, Index rows, Index cols, Index leading) {
  return trans == 'N' ? call.matrix(data, rows, cols, leading) : call.matrix(data, cols, rows, leading);
}

// C = alpha (a sum of `terms` products) + beta C
struct Update {
  gabbro_scalar_view alpha;
  gabbro_scalar_view beta;
  Matrix c;
  Index terms;

  [[nodiscard]] bool adds_nothing() const { return terms == 0 || equals(alpha.type, alpha.data.handle, 0); }

  [[nodiscard]] bool changes_nothing() const {
    return c.rows == 0 || c.cols == 0 || (adds_nothing() && equals(beta.type, beta.data.handle, 1));
  }

  [[nodiscard]] Cost cost(double operations_a_term, Index inputs) const {
    const Index crossings = equals(beta.type, beta.data.handle, 0) ? 1 : 2;
    const double operations = adds_nothing() ? 0 : operations_a_term * volume(c.rows, c.cols, terms);
    return {Work::product, operations, inputs + crossings * c.rows * c.cols, 0};
  }
};

void gemm(Call& call, char transa, char transb, Index m, Index n, Index k, const void* alpha, const void* a, Index lda,
          const void* b, Index ldb, const void* beta, void* c, Index ldc) {
  if (!call.proceeds(nullptr, {{1, is_in(transa, "NTC")},
                               {2, is_in(transb, "NTC")},
                               {3, m >= 0},
                               {4, n >= 0},
                               {5, k >= 0},
                               {8, fits(lda, transa == 'N' ? m : k)},
                               {10, fits(ldb, transb == 'N' ? k : n)},
                               {13, fits(ldc, m)}})) {
    return;
  }
  const Update update{host_scalar(call.type(), alpha), host_scalar(call.type(), beta), call.matrix(c, m, n, ldc), k};
  if (update.changes_nothing()) return;
  call.run(update.cost(2, (m + n) * k), [&](Job& job) {
    const Matrix result = output_for(job, update.beta, update.c);
    const Matrix left = input_for(job, update.alpha, stored(call, transa, a, m, k, lda));
    const Matrix right = input_for(job, update.alpha, stored(call, transb, b, k, n, ldb));
    job(gabbro_gemm, call.op(transa), call.op(transb), update.alpha, left, right, update.beta, result);
    job.deliver(result, update.c);
  });
}

void symm(Call& call, Symmetry symmetry, char side, char uplo, Index m, Index n, const void* alpha, const void* a,
          Index lda, const void* b, Index ldb, const void* beta, void* c, Index ldc) {
  const Index order = side == 'L' ? m : n;
  if (!call.proceeds(nullptr, {{1, is_in(side, "LR")},
                               {2, is_in(uplo, "UL")},
                               {3, m >= 0},
                               {4, n >= 0},
                               {7, fits(lda, order)},
                               {9, fits(ldb, m)},
                               {12, fits(ldc, m)}})) {
    return;
  }
  const Update update{host_scalar(call.type(), alpha), host_scalar(call.type(), beta), call.matrix(c, m, n, ldc),
                      order};
  if (update.changes_nothing()) return;
  call.run(update.cost(2, order * order + m * n), [&](Job& job) {
    const Matrix result = output_for(job, update.beta, update.c);
    const Matrix square = input_for(job, update.alpha, call.matrix(a, order, order, lda));
    const Matrix general = input_for(job, update.alpha, call.matrix(b, m, n, ldb));
    job(symmetry == Symmetry::hermitian ? gabbro_hemm : gabbro_symm, side_of(side), triangle_of(uplo), update.alpha,
        square, general, update.beta, result);
    job.deliver(result, update.c);
  });
}

const char* rank_update_ops(const Call& call, Symmetry symmetry) {
  if (!call.is_complex()) return "NTC";
  return symmetry == Symmetry::hermitian ? "NC" : "NT";
}

void syrk(Call& call, Symmetry symmetry, char uplo, char trans, Index n, Index k, const void* alpha, const void* a,
          Index lda, const void* beta, void* c, Index ldc) {
  if (!call.proceeds(nullptr, {{1, is_in(uplo, "UL")},
                               {2, is_in(trans, rank_update_ops(call, symmetry))},
                               {3, n >= 0},
                               {4, k >= 0},
                               {7, fits(lda, trans == 'N' ? n : k)},
                               {10, fits(ldc, n)}})) {
    return;
  }
  const bool hermitian = symmetry == Symmetry::hermitian;
  const gabbro_type coefficients = hermitian ? real_of(call.type()) : call.type();
  const Update update{host_scalar(coefficients, alpha), host_scalar(coefficients, beta), call.matrix(c, n, n, ldc), k};
  if (update.changes_nothing()) return;
  call.run(update.cost(1, n * k), [&](Job& job) {
    const Matrix result = output_for(job, update.beta, update.c);
    const Matrix factor = input_for(job, update.alpha, stored(call, trans, a, n, k, lda));
    job(hermitian ? gabbro_herk : gabbro_syrk, triangle_of(uplo), call.op(trans), update.alpha, factor, update.beta,
        result);
    job.deliver(result, update.c, part_of(triangle_of(uplo)));
  });
}

void syr2k(Call& call, Symmetry symmetry, char uplo, char trans, Index n, Index k, const void* alpha, const void* a,
           Index lda, const void* b, Index ldb, const void* beta, void* c, Index ldc) {
  const Index rows = trans == 'N' ? n : k;
  if (!call.proceeds(nullptr, {{1, is_in(uplo, "UL")},
                               {2, is_in(trans, rank_update_ops(call, symmetry))},
                               {3, n >= 0},
                               {4, k >= 0},
                               {7, fits(lda, rows)},
                               {9, fits(ldb, rows)},
                               {12, fits(ldc, n)}})) {
    return;
  }
  const bool hermitian = symmetry == Symmetry::hermitian;
  const Update update{host_scalar(call.type(), alpha),
                      host_scalar(hermitian ? real_of(call.type()) : call.type(), beta), call.matrix(c, n, n, ldc), k};
  if (update.changes_nothing()) return;
  call.run(update.cost(2, 2 * n * k), [&](Job& job) {
    const Matrix result = output_for(job, update.beta, update.c);
    const Matrix first = input_for(job, update.alpha, stored(call, trans, a, n, k, lda));
    const Matrix second = input_for(job, update.alpha, stored(call, trans, b, n, k, ldb));
    job(hermitian ? gabbro_her2k : gabbro_syr2k, triangle_of(uplo), call.op(trans), update.alpha, first, second,
        update.beta, result);
    job.deliver(result, update.c, part_of(triangle_of(uplo)));
  });
}

void triangular(Call& call, decltype(&gabbro_trsm) function, char side, char uplo, char trans, char diag, Index m,
                Index n, const void* alpha, const void* a, Index lda, void* b, Index ldb) {
  const Index order = side == 'L' ? m : n;
  if (!call.proceeds(nullptr, {{1, is_in(side, "LR")},
                               {2, is_in(uplo, "UL")},
                               {3, is_in(trans, "NTC")},
                               {4, is_in(diag, "UN")},
                               {5, m >= 0},
                               {6, n >= 0},
                               {9, fits(lda, order)},
                               {11, fits(ldb, m)}})) {
    return;
  }
  if (m == 0 || n == 0) return;
  const double operations = equals(call.type(), alpha, 0) ? 0 : volume(m, n, order);
  call.run({Work::product, operations, order * order + 2 * m * n, order}, [&](Job& job) {
    const gabbro_scalar_view scale = host_scalar(call.type(), alpha);
    const Matrix host = call.matrix(b, m, n, ldb);
    const Matrix result = output_for(job, scale, host);
    job(function, side_of(side), triangle_of(uplo), call.op(trans), diagonal_kind(diag), scale,
        input_for(job, scale, call.matrix(a, order, order, lda)), result);
    job.deliver(result, host);
  });
}

}  // namespace

GABBRO_ALL(gemm, 13, gemm)
GABBRO_ALL(symm, 12, symm, Symmetry::symmetric)
GABBRO_COMPLEX(hemm, 12, symm, Symmetry::hermitian)
GABBRO_ALL(syrk, 10, syrk, Symmetry::symmetric)
GABBRO_COMPLEX(herk, 10, syrk, Symmetry::hermitian)
GABBRO_ALL(syr2k, 12, syr2k, Symmetry::symmetric)
GABBRO_COMPLEX(her2k, 12, syr2k, Symmetry::hermitian)
GABBRO_ALL(trmm, 11, triangular, gabbro_trmm)
GABBRO_ALL(trsm, 11, triangular, gabbro_trsm)

}  // namespace gabbro::lapack
