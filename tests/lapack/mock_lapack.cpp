// A next library whose LAPACK calls BLAS from a thread of its own, with integers of either width.
#include <cstdint>
#include <cstdlib>
#include <thread>

using Integer = MOCK_INTEGER;

#pragma GCC visibility push(default)
extern "C" {

void dscal_(const Integer* n, const double* factor, double* x, const Integer* stride) {
  for (Integer i = 0; i < *n; ++i) x[i * *stride] *= *factor;
}

// Of order 1. A call whose flags come without their lengths ends the process.
[[gnu::weak]] void dgemm_(const char* /*transa*/, const char* /*transb*/, const Integer* /*m*/, const Integer* /*n*/,
                          const Integer* /*k*/, const double* alpha, const double* a, const Integer* /*lda*/,
                          const double* b, const Integer* /*ldb*/, const double* beta, double* c,
                          const Integer* /*ldc*/, std::size_t first_length, std::size_t second_length) {
  if (first_length != 1 || second_length != 1) std::abort();
  *c = *alpha * *a * *b + *beta * *c;
}

// No LU: it squares its first element, so that the caller can tell who answered.
void dgetrf_(const Integer* /*m*/, const Integer* /*n*/, double* a, const Integer* /*lda*/, Integer* pivots,
             Integer* info) {
  std::thread([a] {
    const Integer order = 1;
    const double one = 1;
    const double zero = 0;
    double square = 0;
    dgemm_("N", "N", &order, &order, &order, &one, a, &order, a, &order, &zero, &square, &order, 1, 1);
    *a = square;
  }).join();
  *pivots = 1;
  *info = 0;
}
}
#pragma GCC visibility pop
