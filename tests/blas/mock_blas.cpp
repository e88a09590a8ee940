// A plain BLAS without LAPACK. With MOCK_32 it has 32-bit integers; with MOCK_64 it has 64-bit ones and suffixed names;
// with MOCK_WRONG it forgets to conjugate.
#include <complex>
#include <cstdint>

#ifdef MOCK_64
#define ROUTINE(name) name##_64_
#define OWN(name) name##64_
#else
#define ROUTINE(name) name##_
#define OWN(name) name
#endif

namespace {

#ifdef MOCK_64
using Int = std::int64_t;
#else
using Int = std::int32_t;
#endif
using Size = const Int*;
using Flag = const char*;

int threads = 7;
int threads_in_last_call = 0;

template <class T>
struct Operand {
  const T* data;
  std::ptrdiff_t leading;
  char op;

  T operator()(Int i, Int j) const {
    const T value = op == 'N' ? data[i + j * leading] : data[j + i * leading];
#ifndef MOCK_WRONG
    if constexpr (!std::is_floating_point_v<T>) return op == 'C' ? std::conj(value) : value;
#endif
    return value;
  }
};

template <class T>
void multiply(char part, bool hermitian, Int m, Int n, Int k, T alpha, Operand<T> a, Operand<T> b, T beta, T* c,
              std::ptrdiff_t leading) {
  threads_in_last_call = threads;
  for (Int j = 0; j < n; ++j) {
    for (Int i = part == 'L' ? j : 0; i < (part == 'U' ? j + 1 : m); ++i) {
      T sum = 0;
      for (Int p = 0; p < k; ++p) sum += a(i, p) * b(p, j);
      T& result = c[i + j * leading];
      result = alpha * sum + (beta == T(0) ? T(0) : beta * result);
      if (hermitian && i == j) result = std::real(result);
    }
  }
}

template <class T>
void substitute(bool left, bool lower, bool unit, Int m, Int n, Operand<T> a, T* b, std::ptrdiff_t leading) {
  const Int order = left ? m : n;
  const bool forward = lower == left;
  for (Int r = 0; r < (left ? n : m); ++r) {
    const auto x = [&](Int i) -> T& { return left ? b[i + r * leading] : b[r + i * leading]; };
    for (Int step = 0; step < order; ++step) {
      const Int i = forward ? step : order - 1 - step;
      for (Int j = forward ? 0 : i + 1; j < (forward ? i : order); ++j) x(i) -= (left ? a(i, j) : a(j, i)) * x(j);
      if (!unit) x(i) /= a(i, i);
    }
  }
}

}  // namespace

#define RANK_UPDATE(name, T, C, mirror)                                                                                \
  void ROUTINE(name)(Flag part, Flag op, Size n, Size k, const C* alpha, const T* a, Size lda, const C* beta, T* c,    \
                     Size ldc) {                                                                                       \
    multiply<T>(*part, mirror == 'C', *n, *n, *k, *alpha, {a, *lda, *op}, {a, *lda, *op == 'N' ? mirror : 'N'}, *beta, \
                c, *ldc);                                                                                              \
  }

#define ROUTINES(x, T)                                                                                              \
  RANK_UPDATE(x##syrk, T, T, 'T')                                                                                   \
  void ROUTINE(x##gemm)(Flag op_a, Flag op_b, Size m, Size n, Size k, const T* alpha, const T* a, Size lda,         \
                        const T* b, Size ldb, const T* beta, T* c, Size ldc) {                                      \
    multiply<T>('A', false, *m, *n, *k, *alpha, {a, *lda, *op_a}, {b, *ldb, *op_b}, *beta, c, *ldc);                \
  }                                                                                                                 \
  void ROUTINE(x##trsm)(Flag side, Flag part, Flag op, Flag diagonal, Size m, Size n, const T* /*one*/, const T* a, \
                        Size lda, T* b, Size ldb) {                                                                 \
    substitute<T>(*side == 'L', (*part == 'L') == (*op == 'N'), *diagonal == 'U', *m, *n, {a, *lda, *op}, b, *ldb); \
  }

extern "C" {
ROUTINES(s, float)
ROUTINES(d, double)
ROUTINES(c, std::complex<float>)
ROUTINES(z, std::complex<double>)
RANK_UPDATE(cherk, std::complex<float>, float, 'C')
RANK_UPDATE(zherk, std::complex<double>, double, 'C')

void ROUTINE(dscal)(Size n, const double* alpha, double* x, Size /*stride*/) {
  for (Int i = 0; i < *n; ++i) x[i] *= *alpha;
}

int OWN(openblas_get_num_threads)() { return threads; }
void OWN(openblas_set_num_threads)(int count) { threads = count; }
int mock_threads_in_last_call() { return threads_in_last_call; }
}
