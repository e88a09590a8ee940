#include "batched/cpu/tuned.hpp"
#include "batched/lu/lu.hpp"
#include "batched/teams.hpp"
#include "batched/tuned/tuned.hpp"

namespace gabbro::impl {

GABBRO_DECLARE_FAMILY(batched_getrf);

namespace batched {
namespace {

template <class T>
struct GetrfKernels {
  GABBRO_PORTABLE_KERNELS(batched_getrf, T, i32);
#include "batched/lu/getrf.cl"
};

}  // namespace

template <class T>
void getrf(Queue& queue, const Problems& problems, Pivoting pivoting, BatchView<T> a, BatchView<i32> pivots) {
  if (problems.count == 0 || tuned::getrf(queue, problems, pivoting, a, pivots)) return;
  if (getrf_on_cpu(queue, problems, pivoting, a, pivots)) return;
  const Teams teams = teams_for(queue, problems.count, a.rows(), a.cols(), std::min(a.rows(), a.cols()), sizeof(T));
  launch(queue, teams.grid,
         typename GetrfKernels<T>::factor_lu{.count = problems.count,
                                             PASS_TEAMS(teams),
                                             .searches = pivoting == Pivoting::partial ? 1 : 0,
                                             PASS_BATCH(a, a),
                                             PASS_BATCH(pivots, pivots),
                                             .active = problems.active,
                                             .info = problems.info});
}

#define GABBRO_INSTANTIATE(T) template void getrf(Queue&, const Problems&, Pivoting, BatchView<T>, BatchView<i32>);
GABBRO_FOR_EACH_SCALAR(GABBRO_INSTANTIATE)

}  // namespace batched
}  // namespace gabbro::impl
