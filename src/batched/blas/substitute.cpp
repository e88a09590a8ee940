#include "batched/blas/blas.hpp"
#include "batched/cpu/tuned.hpp"
#include "batched/teams.hpp"
#include "batched/tuned/tuned.hpp"

namespace gabbro::impl {

GABBRO_DECLARE_FAMILY(batched_substitute);

namespace batched {
namespace {

template <class T>
struct SubstituteKernels {
  GABBRO_PORTABLE_KERNELS(batched_substitute, T, i32);
#include "batched/blas/substitute.cl"
};

i32 mode_of(Factors factors, bool pivoted) {
  using Bits = SubstituteKernels<float>;
  const auto when = [](bool condition, i32 bits) { return condition ? bits : 0; };
  const i32 common = when(factors.conjugated, Bits::conjugated);
  const i32 both = common | Bits::sweeps_forward | Bits::sweeps_backward;
  const bool unit = factors.diagonal == Diagonal::unit;
  switch (factors.form) {
    case Form::lower:
      return common | Bits::sweeps_forward | when(unit, Bits::unit_forward);
    case Form::upper:
      return common | Bits::sweeps_backward | when(unit, Bits::unit_backward);
    case Form::lu:
      return both | Bits::unit_forward | when(pivoted, Bits::swaps_first);
    case Form::lu_transposed:
      return both | Bits::unit_backward | when(pivoted, Bits::swaps_last);
    case Form::cholesky:
      break;
  }
  return both | Bits::mirrored;
}

}  // namespace

template <class T>
void solve_with_factors(Queue& queue, const Problems& problems, Factors factors, Factor<T> alpha, BatchView<const T> a,
                        BatchView<const i32> pivots, BatchView<T> b) {
  if (problems.count == 0 || tuned::solve_with_factors(queue, problems, factors, alpha, a, pivots, b)) return;
  if (solve_on_cpu(queue, problems, factors, alpha, a, pivots, b)) return;
  constexpr Index usual_chunk = 16;
  constexpr Index most_chunks = 4096;
  const Index order = std::min({a.rows(), a.cols(), b.rows()});
  const Index cols = std::max<Index>(b.cols(), 1);
  const Index chunk_cols = std::min(cols, std::max(usual_chunk, (cols + most_chunks - 1) / most_chunks));
  const Index chunks = (cols + chunk_cols - 1) / chunk_cols;
  const Teams teams = teams_for(queue, problems.count * chunks, order, chunk_cols, order, sizeof(T));
  launch(queue, teams.grid,
         typename SubstituteKernels<T>::substitute{.count = problems.count,
                                                   .chunks = chunks,
                                                   .chunk_cols = static_cast<i32>(chunk_cols),
                                                   PASS_TEAMS(teams),
                                                   .mode = mode_of(factors, is_given(pivots)),
                                                   .alpha = alpha.value,
                                                   .alpha_on_device = alpha.on_device,
                                                   PASS_BATCH(a, a),
                                                   PASS_BATCH(pivots, pivots),
                                                   PASS_BATCH(b, b),
                                                   .active = problems.active,
                                                   .info = problems.info});
}

#define GABBRO_INSTANTIATE(T)                                                                       \
  template void solve_with_factors(Queue&, const Problems&, Factors, Factor<T>, BatchView<const T>, \
                                   BatchView<const i32>, BatchView<T>);
GABBRO_FOR_EACH_SCALAR(GABBRO_INSTANTIATE)

}  // namespace batched
}  // namespace gabbro::impl
