#include "magma/elements.hpp"

#include <gabbro/elementwise.h>

#include <cmath>
#include <complex>
#include <cstdio>

namespace gabbro::magma {
namespace {

void print_element(Array values, Index i) {
  if (values.type == GABBRO_INT32) {
    std::printf(" %8d", static_cast<const Int*>(values.data)[i]);
    return;
  }
  const Number value = load(values, i);
  std::printf(" %8.4f", value.re);
  if (is_complex(values.type)) std::printf("%+.4fi", value.im);
}

template <class T>
T root(T x) {
  const auto length = std::hypot(x.x, x.y);
  if (!std::isnormal(length)) {
    const auto found = std::sqrt(std::complex(x.x, x.y));
    return {found.real(), found.imag()};
  }
  // libc++'s goes through the angle, which gives the root of -1 a real part.
  const auto larger = std::sqrt(length / 2 + std::abs(x.x) / 2);
  const auto smaller = x.y / (2 * larger);
  return x.x >= 0 ? T{larger, smaller} : T{std::abs(smaller), std::copysign(larger, x.y)};
}

}  // namespace

void print(const Call& on, const Matrix& a) {
  const HostArray values = on.download(a);
  std::puts("[");
  for (Index i = 0; i < a.rows; ++i) {
    for (Index j = 0; j < a.cols; ++j) print_element(values, i + j * a.rows);
    std::putchar('\n');
  }
  std::puts("];");
}

void exchange_rows(Call& on, Int cols, Array a, Int row_step, Int col_step, Int first, Int last, const Int* pivots,
                   Int step) {
  if (cols < 0 || first < 1 || step == 0) {
    fail(MAGMA_ERR_ILLEGAL_VALUE, "n must not be negative, k1 must be positive, and inci must not be 0");
  }
  if (cols == 0 || last < first) return;
  not_null(pivots);
  std::vector<Int> targets;
  for (Int k = 1; k <= last; ++k) targets.push_back(k < first ? k : pivots[Index{k - 1} * std::abs(step)]);
  if (std::ranges::min(targets) < 1) fail(MAGMA_ERR_ILLEGAL_VALUE, "a pivot is below 1, but they count from 1");
  const Matrix rows{a.type, on.at(a.data), std::max(last, std::ranges::max(targets)), cols, row_step, col_step};
  check(gabbro_laswp(on, step > 0 ? GABBRO_OP_NONE : GABBRO_OP_TRANSPOSE, rows,
                     on.clone(host_vector(targets.data(), last))));
}

Matrix parts(const Vector& x) { return {real_type(x.type), x.data, x.size, 2, 2 * x.stride, 1}; }

}  // namespace gabbro::magma

using namespace gabbro::magma;

void magma_iprint(magma_int_t m, magma_int_t n, const magma_int_t* a, magma_int_t lda) {
  run(__func__, nullptr, [&](Call& on) {
    require({m >= 0, n >= 0, any, lda >= m});
    print(on, host_matrix(a, m, n, lda));
  });
}

// NOLINTNEXTLINE(readability-non-const-parameter): the signature is MAGMA's
void magma_iprint_gpu(magma_int_t m, magma_int_t n, magma_int_t* a, magma_int_t lda, magma_queue_t queue) {
  run(__func__, queue, [&](Call& on) { print(on, on.matrix(a, m, n, lda)); });
}

magmaFloatComplex magma_csqrt(magmaFloatComplex x) { return root(x); }

magmaDoubleComplex magma_zsqrt(magmaDoubleComplex x) { return root(x); }
