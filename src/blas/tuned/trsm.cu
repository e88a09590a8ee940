// Forward substitution with a triangle of a few hundred rows, for many columns: a group for each span of them.
// The chain of substitutions within a block bounds it.
#include "blas/tuned/arguments.hpp"
#include "blas/tuned/update.cuh"

namespace gabbro::impl::cuda {
namespace {

template <class T>
__device__ __forceinline__ void solve_span(const TrsmArguments<T>& x) {
  const Blocking blocking = x.blocking;
  const Conjugated<const T> l{{x.a, x.row_stride, x.col_stride}, x.conjugated};
  const int left = static_cast<int>(blockIdx.x) * blocking.span;
  const Strided<T> b = Strided<T>{x.b, x.b_row_stride, x.b_col_stride}.from(0, left);
  auto* const divisors = reinterpret_cast<Divisor<T>*>(shared_memory() + blocking.bytes<T>());
  for (int i = THREAD_ID; i < x.order; i += trsm_threads) divisors[i] = x.unit ? Divisor<T>() : Divisor<T>(l(i, i));
  GABBRO_ROLLED
  for (int first = 0; first < x.order; first += blocking.depth) {
    const int place = blocking.bytes<T>() + first * static_cast<int>(sizeof(Divisor<T>));
    const auto finisher = [place](int i) {
      const Divisor<T> narrow = reinterpret_cast<const Divisor<T>*>(shared_memory() + place)[i];
      Divisor<TileScalar<T>> wide;
      wide.scale = narrow.scale;
      wide.inverse = convert<TileScalar<T>>(narrow.inverse);
      return wide;
    };
    eliminate(blocking, l.from(0, first), first, smaller(blocking.depth, x.order - first), x.order, b,
              smaller(blocking.span, x.columns - left), Unchanged{}, finisher);
    __syncthreads();
  }
}

}  // namespace

GABBRO_TUNED_KERNEL(tuned_trsm, spans, TrsmArguments, trsm_threads, 2, solve_span(arguments))

}  // namespace gabbro::impl::cuda
