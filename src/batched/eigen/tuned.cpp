// Launches the tuned kernels for eigenproblems.
#include "batched/eigen/arguments.hpp"

#include "batched/eigen/eigen.hpp"
#include "batched/tuned/classes.hpp"

namespace gabbro::impl {

GABBRO_DECLARE_FAMILY(tuned_eigh);

namespace batched::tuned {

template <class T>
bool eigh(Queue& queue, const Problems& problems, StoredHermitian<T> a, BatchView<RealOf<T>> values,
          BatchView<T> vectors) {
  static constexpr KernelId by_teams{&tuned_eigh_family, "small", variant_of<T>, true};
  static constexpr KernelId by_groups{&tuned_eigh_family, "large", variant_of<T>, true};
  const Call call(queue, problems, {a.matrices.c_view(), values.c_view(), vectors.c_view()});
  const Index order = std::min(a.matrices.rows(), a.matrices.cols());
  if (!call.possible() || order > eigh_most_threads ||
      EighRoom<T>(static_cast<int>(order)).bytes > queue.traits().shared_bytes) {
    return false;
  }
  call.for_each_class(a.matrices.c_view(), [&](const SizeClass& sized) {
    const auto limit = static_cast<int>(std::min<Index>(sized.limit, order));
    const bool within_warp = limit <= cuda::warp_size;
    const EighArguments<T> arguments{.share = sized.share,
                                     .a = sized.raw(a.matrices),
                                     .values = sized.raw(values),
                                     .vectors = sized.raw(vectors),
                                     .limit = limit,
                                     .team = within_warp ? team_for(limit) : threads_for_rows(limit, 1),
                                     .has_vectors = is_given(vectors),
                                     .upper = a.upper,
                                     .conjugated = a.conjugated};
    const Index bytes = EighRoom<T>(limit).bytes;
    if (!within_warp) {
      return sized.launch_groups(queue, by_groups, {.shared_bytes = bytes, .threads = arguments.team}, 1, arguments);
    }
    const Index teams = eigh_small_threads / arguments.team;
    const Grid grid{
        .groups = (sized.length + teams - 1) / teams, .shared_bytes = teams * bytes, .threads = eigh_small_threads};
    launch_tuned(queue, by_teams, grid, arguments);
  });
  return true;
}

#define GABBRO_INSTANTIATE(T) \
  template bool eigh(Queue&, const Problems&, StoredHermitian<T>, BatchView<RealOf<T>>, BatchView<T>);
GABBRO_FOR_EACH_SCALAR(GABBRO_INSTANTIATE)

}  // namespace batched::tuned
}  // namespace gabbro::impl
