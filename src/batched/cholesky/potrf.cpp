#include "batched/cholesky/cholesky.hpp"
#include "batched/cpu/tuned.hpp"
#include "batched/teams.hpp"
#include "batched/tuned/tuned.hpp"

namespace gabbro::impl {

GABBRO_DECLARE_FAMILY(batched_potrf);

namespace batched {
namespace {

template <class T>
struct PotrfKernels {
  GABBRO_PORTABLE_KERNELS(batched_potrf, T, i32);
#include "batched/cholesky/potrf.cl"
};

}  // namespace

template <class T>
void potrf_lower(Queue& queue, const Problems& problems, BatchView<T> a) {
  if (problems.count == 0 || tuned::potrf_lower(queue, problems, a)) return;
  if (potrf_on_cpu(queue, problems, a)) return;
  const Index order = std::min(a.rows(), a.cols());
  const Teams teams = teams_for(queue, problems.count, order, order, order, sizeof(T));
  launch(queue, teams.grid,
         typename PotrfKernels<T>::factor_cholesky{.count = problems.count,
                                                   PASS_TEAMS(teams),
                                                   PASS_BATCH(a, a),
                                                   .active = problems.active,
                                                   .info = problems.info});
}

#define GABBRO_INSTANTIATE(T) template void potrf_lower(Queue&, const Problems&, BatchView<T>);
GABBRO_FOR_EACH_SCALAR(GABBRO_INSTANTIATE)

}  // namespace batched
}  // namespace gabbro::impl
